package dev.cordon.spring;

import dev.cordon.PayloadCodec;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Makes a {@link WorkQueue} on the application's {@code DataSource}, and a worker for its {@link TaskHandler} methods. */
@AutoConfiguration
@ConditionalOnBooleanProperty(name = "cordon.enabled", matchIfMissing = true)
@EnableConfigurationProperties(CordonProperties.class)
public final class CordonAutoConfiguration {
    private static final HandlerScan HANDLER_SCAN = new HandlerScan(new AnnotationReader());

    private CordonAutoConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ConfigurationPropertiesBindHandlerAdvisor cordonDurationUnits(Environment environment) {
        return parent -> new DurationUnits(parent, environment);
    }

    @Bean
    @ConditionalOnMissingBean
    PayloadCodec cordonCodec(BeanFactory beans, Environment environment) {
        return Codecs.of(beans, environment);
    }

    /** After the application's migrations, which may be what installs Cordon's schema. */
    @Bean
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    WorkQueue workQueue(
            CordonProperties properties,
            Connections connections,
            PayloadCodec codec,
            Kinds kinds,
            Transactions transactions,
            ObjectProvider<PostgresQueueCustomizer> customizers) {
        PostgresQueue.Builder builder = new Overrides<>("cordon", connections.builder())
                .with("schema", properties.schema(), PostgresQueue.Builder::schema)
                .value()
                .migrate(properties.migrate())
                .notifications(properties.notifications())
                .codec(codec);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        WorkQueue queue = builder.build();
        return new SpringQueue(() -> queue, kinds, transactions);
    }

    @Bean
    @ConditionalOnMissingBean(name = "cordonWorker")
    WorkerLifecycle cordonWorker(
            ApplicationContext context,
            CordonProperties properties,
            WorkQueue queue,
            PayloadCodec codec,
            Kinds kinds,
            Transactions transactions) {
        return new WorkerLifecycle(
                context,
                queue,
                new WorkerPlan(properties, kinds, transactions, context),
                () -> new DeclaredSchedules(
                        kinds,
                        AnnotationReader.schedules(kinds.handlers(), context.getEnvironment()),
                        properties.schedules(),
                        codec));
    }

    @Bean
    Kinds cordonKinds(ConfigurableListableBeanFactory beans, CordonProperties properties) {
        return new Kinds(beans, HANDLER_SCAN, properties.kinds());
    }

    @Bean
    static LateHandlerCheck cordonLateHandlerCheck(ConfigurableListableBeanFactory beans) {
        return new LateHandlerCheck(beans, HANDLER_SCAN);
    }

    @Bean
    TransactionHooks cordonTransactionHooks(ConfigurableListableBeanFactory beans) {
        return new TransactionHooks(beans);
    }

    @Bean
    Connections cordonConnections(BeanFactory beans, CordonProperties properties) {
        return new Connections(beans, properties);
    }

    @Bean
    @ConditionalOnMissingBean
    Transactions cordonTransactions(Connections connections) {
        return new JdbcTransactions(connections);
    }
}
