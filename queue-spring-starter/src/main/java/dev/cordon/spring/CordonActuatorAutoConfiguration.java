package dev.cordon.spring;

import dev.cordon.WorkQueue;
import dev.cordon.spring.actuator.CordonEndpoint;
import dev.cordon.spring.actuator.HealthCache;
import dev.cordon.spring.actuator.QueueHealth;
import dev.cordon.spring.worker.WorkerLifecycleBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds a health indicator and an endpoint, if the application has Actuator. */
@AutoConfiguration(after = CordonAutoConfiguration.class)
@ConditionalOnBooleanProperty(name = "cordon.enabled", matchIfMissing = true)
@ConditionalOnBean(WorkQueue.class)
public final class CordonActuatorAutoConfiguration {
    private CordonActuatorAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class Endpoints {
        @Bean
        @ConditionalOnAvailableEndpoint
        CordonEndpoint cordonEndpoint(WorkQueue queue) {
            return new CordonEndpoint(queue);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class HealthOnBoot4 {
        @Bean
        @ConditionalOnMissingBean(name = "cordonHealthIndicator")
        @ConditionalOnEnabledHealthIndicator("cordon")
        HealthIndicator cordonHealthIndicator(WorkQueue queue, ObjectProvider<WorkerLifecycleBean> worker) {
            HealthCache cache = new HealthCache(queue, worker);
            return () -> {
                QueueHealth health = cache.current();
                return Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
    static class HealthOnBoot3 {
        @Bean
        @ConditionalOnMissingBean(name = "cordonHealthIndicator")
        @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("cordon")
        org.springframework.boot.actuate.health.HealthIndicator cordonHealthIndicator(
                WorkQueue queue, ObjectProvider<WorkerLifecycleBean> worker) {
            HealthCache cache = new HealthCache(queue, worker);
            return () -> {
                QueueHealth health = cache.current();
                return org.springframework.boot.actuate.health.Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }
}
