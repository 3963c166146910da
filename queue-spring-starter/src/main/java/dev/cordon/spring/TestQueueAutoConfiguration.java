package dev.cordon.spring;

import dev.cordon.PayloadCodec;
import dev.cordon.QueueListener;
import dev.cordon.WorkQueue;
import dev.cordon.testkit.TestQueue;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Scope;
import org.springframework.transaction.TransactionManager;

/** Only {@link AutoConfigureTestQueue} imports it. */
@AutoConfiguration(before = CordonAutoConfiguration.class)
final class TestQueueAutoConfiguration {
    private TestQueueAutoConfiguration() {}

    @Bean
    TestQueues cordonTestQueues(
            PayloadCodec codec, ObjectProvider<WorkerLifecycle> worker, ObjectProvider<QueueListener> listeners) {
        return new TestQueues(codec, worker, listeners);
    }

    @Bean
    @Scope(BeanDefinition.SCOPE_PROTOTYPE)
    TestQueue cordonTestQueue(TestQueues queues) {
        return queues.current();
    }

    @Bean
    @Primary
    WorkQueue cordonTestWorkQueue(TestQueues queues, Kinds kinds, Transactions transactions) {
        return new SpringQueue(queues::current, kinds, transactions);
    }

    @Bean
    Transactions cordonTestTransactions(TestQueues queues, Connections connections, ListableBeanFactory beans) {
        return new TestTransactions(
                queues, connections, beans.getBeanNamesForType(TransactionManager.class).length > 0);
    }
}
