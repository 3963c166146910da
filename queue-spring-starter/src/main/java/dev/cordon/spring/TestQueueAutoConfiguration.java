package dev.cordon.spring;

import dev.cordon.PayloadCodec;
import dev.cordon.QueueListener;
import dev.cordon.WorkQueue;
import dev.cordon.spring.connection.QueueDataSources;
import dev.cordon.spring.handler.ConfiguredKinds;
import dev.cordon.spring.queue.SpringQueue;
import dev.cordon.spring.testing.TestQueueProvider;
import dev.cordon.spring.testing.TestQueueTransactions;
import dev.cordon.spring.transaction.QueueTransactions;
import dev.cordon.spring.worker.WorkerLifecycleBean;
import dev.cordon.testkit.TestQueue;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Scope;
import org.springframework.transaction.TransactionManager;

/** Replaces the queue on PostgreSQL with a {@link TestQueue}. Only {@link AutoConfigureTestQueue} imports it. */
@AutoConfiguration(before = CordonAutoConfiguration.class)
final class TestQueueAutoConfiguration {
    private TestQueueAutoConfiguration() {}

    @Bean
    TestQueueProvider cordonTestQueues(
            PayloadCodec codec, ObjectProvider<WorkerLifecycleBean> worker, ObjectProvider<QueueListener> listeners) {
        return new TestQueueProvider(codec, worker, listeners);
    }

    @Bean
    @Scope(BeanDefinition.SCOPE_PROTOTYPE)
    TestQueue cordonTestQueue(TestQueueProvider queues) {
        return queues.current();
    }

    @Bean
    @Primary
    WorkQueue cordonTestWorkQueue(TestQueueProvider queues, ConfiguredKinds kinds, QueueTransactions transactions) {
        return new SpringQueue(queues::current, kinds, transactions);
    }

    @Bean
    QueueTransactions cordonTestTransactions(
            TestQueueProvider queues, QueueDataSources dataSources, ListableBeanFactory beans) {
        return new TestQueueTransactions(
                queues, dataSources, beans.getBeanNamesForType(TransactionManager.class).length > 0);
    }
}
