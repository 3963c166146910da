package dev.cordon.it.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.ScheduleStatus;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.spring.TaskHandler;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.core.OverridingClassLoader;
import org.springframework.samples.clinic.Reminders;

class SpringHandlerScanTest extends BootTestBase {
    @Test
    void handlersAreFoundWhateverTheirPackageAndHoweverTheirBeansAreDeclared() {
        try (var parent = new AnnotationConfigApplicationContext(InParent.class)) {
            WorkQueue queue = start(application(Reminders.class, Factories.class, Factory.class)
                            .initializers(context -> context.setParent(parent)))
                    .getBean(WorkQueue.class);

            assertThat(queue.schedules().list("", 10))
                    .extracting(ScheduleStatus::name)
                    .containsExactly("remind");
            List.of("remind", "lazy", "prototype", "proxied", "factory", "product", "parent").stream()
                    .map(kind -> queue.enqueue(TaskKind.of(kind, Object.class).task("")))
                    .toList()
                    .forEach(task -> awaitState(queue, task.id(), TaskState.SUCCEEDED));
        }
    }

    @Test
    void aHandlerThatStartUpCannotSeeIsRefusedWhenItsBeanIsCreated() {
        var context = start(OutsideThePackages.class);

        assertThatThrownBy(() -> context.getBean("reminders"))
                .rootCause()
                .hasMessageContainingAll("Reminders.remind would never run", "with the type");
    }

    @Test
    void aHandlerWhoseClassCannotBeInspectedStopsStartUp() throws Exception {
        ClassLoader withoutJob = new OverridingClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClassForOverriding(String name) throws ClassNotFoundException {
                if (name.equals(Job.class.getName())) {
                    throw new ClassNotFoundException(name);
                }
                return name.equals(NeedsJob.class.getName()) ? super.loadClassForOverriding(name) : null;
            }
        };
        Object bean =
                withoutJob.loadClass(NeedsJob.class.getName()).getConstructor().newInstance();

        assertThatThrownBy(() -> start(application()
                        .initializers(context -> context.getBeanFactory().registerSingleton("incomplete", bean))))
                .hasMessageContainingAll("NeedsJob cannot be read", "missing class");
    }

    public static class NeedsJob {
        @TaskHandler("incomplete")
        void handle() {}

        void accept(Job job) {}
    }

    interface Job {
        void work();
    }

    interface Marker {}

    interface Unused {}

    abstract static class Base {
        @TaskHandler("lazy")
        void handle() {}
    }

    static class Inheriting extends Base implements Marker {}

    static class Prototype implements Marker {
        @TaskHandler("prototype")
        void handle() {}
    }

    static class Proxied implements Job {
        @Override
        @TaskHandler("proxied")
        public void work() {}
    }

    static class Product implements Marker {
        @TaskHandler("product")
        void handle() {}
    }

    static class InParent {
        @TaskHandler("parent")
        void handle() {}
    }

    static class Factory implements FactoryBean<Marker> {
        @Override
        public Marker getObject() {
            return new Product();
        }

        @Override
        public Class<?> getObjectType() {
            return Marker.class;
        }

        @TaskHandler("factory")
        void handle() {}
    }

    static class Factories {
        @Bean
        @Lazy
        Marker lazy() {
            return new Inheriting();
        }

        @Bean
        @Scope("prototype")
        Marker prototype() {
            return new Prototype();
        }

        @Bean
        Job proxied() {
            return (Job) new ProxyFactory(new Proxied()).getProxy();
        }

        @Bean
        @Lazy
        Unused unused() {
            throw new AssertionError("A lazy bean that can have no handler was created");
        }
    }

    static class OutsideThePackages {
        interface Api {}

        @Bean
        @Lazy
        Api reminders() {
            return (Api) proxyOf(new Reminders());
        }

        private static Object proxyOf(Object target) {
            ProxyFactory factory = new ProxyFactory(target);
            factory.addInterface(Api.class);
            return factory.getProxy();
        }
    }
}
