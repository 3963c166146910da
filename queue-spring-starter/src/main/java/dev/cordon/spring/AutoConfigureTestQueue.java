package dev.cordon.spring;

import dev.cordon.WorkQueue;
import dev.cordon.testkit.TestQueue;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/**
 * Runs a Spring test on a {@link TestQueue} in place of PostgreSQL. It needs {@code dev.cordon:queue-testkit}.
 *
 * <p>The application's {@link WorkQueue}, handlers, properties and schedules work as usual, and a rollback removes its
 * tasks. Nothing runs until the test, which injects the {@code TestQueue}, moves the clock. Each test method has a new queue.
 */
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ImportAutoConfiguration({TestQueueAutoConfiguration.class, CordonAutoConfiguration.class})
public @interface AutoConfigureTestQueue {}
