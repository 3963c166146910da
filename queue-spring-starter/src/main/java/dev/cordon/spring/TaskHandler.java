package dev.cordon.spring;

import dev.cordon.Handler;
import dev.cordon.ResultKind;
import dev.cordon.Run;
import dev.cordon.TaskKind;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method the {@link Handler} of a kind. It is called through the bean's proxy, so {@code @Transactional}
 * applies. Its transaction rolls back on any exception that {@code noRollbackFor} does not name, checked ones included,
 * and when the run is told to stop before it has completed.
 *
 * <p>What the method returns, unless it is {@code void}, is the task's result. It takes any of these, in any order: the payload, the {@link Run}, and a
 * {@link Run.InTransaction}, which writes in the Spring transaction that is current when it is called.
 *
 * <p>The kind's settings come from the {@link TaskKind} or {@link ResultKind} of that name: a bean, or else a constant of the handler's or the
 * payload's class. {@code cordon.kinds.<name>.*} overrides them.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface TaskHandler {
    /** The name of the kind. */
    String value();
}
