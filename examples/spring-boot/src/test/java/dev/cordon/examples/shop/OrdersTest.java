package dev.cordon.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.spring.AutoConfigureTestQueue;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.testkit.TestQueue;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The orders are in a database, and the tasks in memory. */
@SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.NONE)
@AutoConfigureTestQueue
class OrdersTest {
    @Autowired
    Orders orders;

    @Autowired
    TestQueue queue;

    @DynamicPropertySource
    static void database(DynamicPropertyRegistry properties) {
        String schema = TestDatabase.shared().newSchema();
        properties.add("spring.datasource.url", TestDatabase.shared()::jdbcUrl);
        properties.add("spring.datasource.hikari.schema", () -> schema);
        properties.add("spring.flyway.schemas", () -> schema);
    }

    @Test
    void anOrderIsConfirmedInTheBackground() {
        long id = orders.place(List.of(new Order("ada@example.org", 1))).get(0).id();
        assertThat(orders.find(id).orElseThrow().confirmed()).isFalse();

        queue.runDue();

        assertThat(orders.find(id).orElseThrow().confirmed()).isTrue();
    }

    @Test
    void aBasketThatIsRefusedLeavesNoTask() {
        List<Order> basket = List.of(new Order("ada@example.org", 1), new Order("ada@example.org", 0));

        assertThatThrownBy(() -> orders.place(basket)).isInstanceOf(DataIntegrityViolationException.class);

        assertThat(queue.enqueued(Orders.CONFIRM)).isEmpty();
    }
}
