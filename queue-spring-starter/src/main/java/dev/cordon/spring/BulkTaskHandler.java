package dev.cordon.spring;

import dev.cordon.Bulk;
import dev.cordon.BulkHandler;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method the {@link BulkHandler} of a kind. The method returns {@code void}, and takes only a
 * {@code List<BulkItem<T>>}. It is found and called as a {@link TaskHandler} is. Its transaction rolls back on an
 * exception, and when any of its runs is told to stop.
 *
 * <p>{@code cordon.kinds.<name>.bulk.*} overrides the settings here, which are those of {@link Bulk}.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface BulkTaskHandler {
    /** The name of the kind. */
    String value();

    /** The most tasks in one call. */
    int maxItems() default 100;

    /** How long a call that is not full waits for more tasks, such as {@code "200ms"}. */
    String maxWait() default "0s";

    /** The encoded size of a call's payloads together, such as {@code "5MB"}. By default there is no limit. */
    String maxBytes() default "";
}
