package dev.cordon.spring;

import dev.cordon.QueueListener;
import dev.cordon.micrometer.MicrometerMetrics;
import dev.cordon.micrometer.MicrometerTracing;
import dev.cordon.spi.Monitor;
import dev.cordon.spring.config.CordonProperties;
import dev.cordon.spring.config.SetupException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.observation.ObservationRegistry;
import java.util.Objects;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.SimpleBeanTargetSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;

/**
 * Registers the application's listeners and monitors with the queue. Adds metrics and tracing if the application has
 * Micrometer.
 */
@AutoConfiguration(after = CordonAutoConfiguration.class)
@ConditionalOnBean(CordonProperties.class)
public final class CordonMonitoringAutoConfiguration {
    private CordonMonitoringAutoConfiguration() {}

    @Bean
    @Order(0)
    PostgresQueueCustomizer cordonListeners(ListableBeanFactory beans) {
        return builder -> {
            for (String name : beans.getBeanNamesForType(QueueListener.class)) {
                if (beans.isTypeMatch(name, Monitor.class)) {
                    builder.monitor(beans.getBean(name, Monitor.class));
                } else {
                    builder.listener(lazyListener(beans, name));
                }
            }
        };
    }

    /** A listener may itself need the queue, so it is not looked up while the queue is being created. */
    private static QueueListener lazyListener(BeanFactory beans, String name) {
        SimpleBeanTargetSource target = new SimpleBeanTargetSource();
        target.setTargetBeanName(name);
        target.setBeanFactory(beans);
        return ProxyFactory.getProxy(QueueListener.class, target);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static class Metrics {
        @Bean
        @Order(0)
        @ConditionalOnMissingBean(MicrometerMetrics.class)
        @ConditionalOnBooleanProperty(name = "cordon.metrics.enabled", matchIfMissing = true)
        PostgresQueueCustomizer cordonMetrics(ObjectProvider<MeterRegistry> registries, CordonProperties properties) {
            return builder -> registries.ifUnique(registry -> builder.monitor(SetupException.checking(
                    "cordon.metrics.refresh",
                    () -> new MicrometerMetrics(
                            registry,
                            Objects.requireNonNullElse(
                                    properties.metrics().refresh(), MicrometerMetrics.DEFAULT_REFRESH),
                            Tags.empty()))));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ObservationRegistry.class)
    static class Tracing {
        @Bean
        @Order(0)
        @ConditionalOnMissingBean(MicrometerTracing.class)
        PostgresQueueCustomizer cordonTracing(ObjectProvider<ObservationRegistry> registries) {
            return builder -> registries.ifUnique(registry -> builder.monitor(new MicrometerTracing(registry)));
        }
    }
}
