package dev.cordon.spring;

import dev.cordon.PayloadCodec;
import dev.cordon.WorkQueue;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.sandbox.Sandbox;
import dev.cordon.spring.config.CordonProperties;
import dev.cordon.spring.config.DurationUnitCheck;
import dev.cordon.spring.config.FlywayCheck;
import dev.cordon.spring.config.PropertyOverrides;
import dev.cordon.spring.connection.QueueDataSources;
import dev.cordon.spring.handler.ConfiguredKinds;
import dev.cordon.spring.handler.HandlerScan;
import dev.cordon.spring.handler.LateHandlerCheck;
import dev.cordon.spring.handler.TransactionHooks;
import dev.cordon.spring.json.PayloadCodecFactory;
import dev.cordon.spring.queue.SpringQueue;
import dev.cordon.spring.schedule.DeclaredSchedules;
import dev.cordon.spring.transaction.JdbcQueueTransactions;
import dev.cordon.spring.transaction.QueueTransactions;
import dev.cordon.spring.worker.WorkerConfigurer;
import dev.cordon.spring.worker.WorkerLifecycleBean;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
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
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.context.annotation.Scope;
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
        return parent -> new DurationUnitCheck(parent, environment);
    }

    @Bean
    @ConditionalOnMissingBean
    PayloadCodec cordonCodec(BeanFactory beans, Environment environment) {
        return PayloadCodecFactory.of(beans, environment);
    }

    /** Created after the application's migrations have run, since they may install Cordon's schema. */
    @Bean
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    WorkQueue workQueue(
            ConfigurableListableBeanFactory beans,
            CordonProperties properties,
            QueueDataSources dataSources,
            PayloadCodec codec,
            ConfiguredKinds kinds,
            QueueTransactions transactions,
            ObjectProvider<PostgresQueueCustomizer> customizers) {
        PostgresQueue.Builder builder = new PropertyOverrides<>("cordon", dataSources.builder())
                .with("schema", properties.schema(), PostgresQueue.Builder::schema)
                .value()
                .migrate(properties.migrate() && !properties.flyway())
                .notifications(properties.notifications())
                .codec(codec);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        WorkQueue queue = properties.flyway() ? FlywayCheck.build(builder, beans) : builder.build();
        return new SpringQueue(() -> queue, kinds, transactions);
    }

    @Bean
    @ConditionalOnMissingBean(name = "cordonWorker")
    WorkerLifecycleBean cordonWorker(
            ApplicationContext context,
            CordonProperties properties,
            WorkQueue queue,
            PayloadCodec codec,
            ConfiguredKinds kinds,
            QueueTransactions transactions) {
        return new WorkerLifecycleBean(
                context,
                queue,
                new WorkerConfigurer(properties, kinds, transactions, context),
                () -> new DeclaredSchedules(
                        kinds,
                        AnnotationReader.schedules(kinds.handlers(), context.getEnvironment()),
                        properties.schedules(),
                        codec));
    }

    /**
     * Lazy, so that an application without a use for it gets no warning about memory. Spring destroys beans after the worker has
     * drained.
     */
    @Bean
    @Lazy
    @ConditionalOnMissingBean
    Sandbox cordonSandbox(Sandbox.Builder builder) {
        return builder.build();
    }

    @Bean
    @Scope(BeanDefinition.SCOPE_PROTOTYPE)
    @ConditionalOnMissingBean
    Sandbox.Builder cordonSandboxBuilder(CordonProperties properties, BeanFactory beans, Environment environment) {
        return properties
                .sandbox()
                .applyTo(Sandbox.builder().codec(PayloadCodecFactory.forSandbox(beans, environment)));
    }

    /** A bad value stops start-up even if nothing has asked for the sandbox yet. */
    @Bean
    SmartInitializingSingleton cordonSandboxCheck(CordonProperties properties) {
        return () -> properties.sandbox().applyTo(Sandbox.builder());
    }

    @Bean
    ConfiguredKinds cordonKinds(ConfigurableListableBeanFactory beans, CordonProperties properties) {
        return new ConfiguredKinds(beans, HANDLER_SCAN, properties.kinds());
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
    QueueDataSources cordonConnections(BeanFactory beans, CordonProperties properties) {
        return new QueueDataSources(beans, properties);
    }

    @Bean
    @ConditionalOnMissingBean
    QueueTransactions cordonTransactions(QueueDataSources dataSources) {
        return new JdbcQueueTransactions(dataSources);
    }
}
