package dev.cordon.it.spring;

import static dev.cordon.it.spring.BootTestBase.letter;
import static dev.cordon.it.spring.BootTestBase.next;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.WorkQueue;
import dev.cordon.it.spring.BootTestBase.Inbox;
import dev.cordon.it.spring.BootTestBase.Letter;
import dev.cordon.spring.CordonAutoConfiguration;
import java.lang.reflect.Method;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;

/** Drives Spring's test framework as JUnit does, over test classes that have two contexts on one schema. */
class SpringCachedContextsTest {
    private static final String SCHEMA = BootTestBase.database.newSchema();

    @Test
    void eachTestsTasksRunInItsOwnContext() throws Exception {
        try {
            run(new First());
            run(new Second());
            run(new First());
        } finally {
            for (Class<?> type : List.of(First.class, Second.class)) {
                new TestContextManager(type).getTestContext().markApplicationContextDirty(null);
            }
        }
    }

    private static void run(First test) throws Exception {
        Method method = First.class.getDeclaredMethod("sendALetter");
        TestContextManager manager = new TestContextManager(test.getClass());
        manager.beforeTestClass();
        manager.prepareTestInstance(test);
        manager.beforeTestMethod(test, method);
        test.sendALetter();
        manager.afterTestMethod(test, method, null);
        manager.afterTestClass();
    }

    @SpringBootTest(
            classes = {Setup.class, Inbox.class},
            properties = "spring.config.name=none",
            webEnvironment = SpringBootTest.WebEnvironment.NONE)
    static class First {
        @Autowired
        WorkQueue queue;

        @Autowired
        Inbox inbox;

        @DynamicPropertySource
        static void schema(DynamicPropertyRegistry properties) {
            properties.add("cordon.schema", () -> SCHEMA);
        }

        void sendALetter() throws InterruptedException {
            assertThat(queue.workers()).hasSize(1);
            queue.enqueue(letter("mine"));
            assertThat(next(inbox.letters)).isEqualTo(new Letter("mine"));
        }
    }

    @TestPropertySource(properties = "context=second")
    static class Second extends First {}

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration(CordonAutoConfiguration.class)
    static class Setup {
        @Bean
        DataSource dataSource() {
            return new DriverManagerDataSource(BootTestBase.database.jdbcUrl());
        }
    }
}
