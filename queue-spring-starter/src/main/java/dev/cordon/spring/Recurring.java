package dev.cordon.spring;

import dev.cordon.Schedule;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a {@link Schedule} for the kind of a {@link TaskHandler} method, at every start. Give one of {@link #cron},
 * {@link #every} and {@link #afterEachRun}. Texts may hold <code>${placeholders}</code>, durations need a unit, as in
 * properties ({@code 90s}, {@code 6h}), and {@code cordon.schedules.<name>.*} overrides each attribute.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Repeatable(Recurring.Several.class)
public @interface Recurring {
    /** The schedule's stored name: that of the kind by default. */
    String name() default "";

    /** See {@link Schedule#cron}. As in {@code @Scheduled}, {@code "-"} is off: a stored schedule of this name is
     * deleted, unless another running node declares it. */
    String cron() default "";

    /** The time zone of {@link #cron}: UTC by default, whatever the JVM's is. */
    String zone() default "";

    /** See {@link Schedule#every}. */
    String every() default "";

    /** See {@link Schedule#afterEachRun}. */
    String afterEachRun() default "";

    /** See {@link Schedule#spreadOver}. */
    String spread() default "";

    /** How many missed times are run after downtime; 0 {@linkplain Schedule#skippingMissed skips} them. */
    int catchUp() default 1;

    /** The payload as JSON, if the handler takes one. */
    String payload() default "";

    /** The {@linkplain dev.cordon.Task#flowKey(String) flow key}, which a kind with limits or an order per key needs. */
    String flowKey() default "";

    /** Holds the schedules of a method that has more than one. */
    @Documented
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Several {
        Recurring[] value();
    }
}
