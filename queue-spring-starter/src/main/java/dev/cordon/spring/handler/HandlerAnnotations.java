package dev.cordon.spring.handler;

import dev.cordon.Bulk;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;

/**
 * Reads the annotations of handler methods. The API package implements it, so that this package need not depend on that
 * one.
 */
public interface HandlerAnnotations {
    /** The annotations that a handler method may have in its class file. */
    List<Class<? extends Annotation>> types();

    boolean isAnnotated(Method method);

    /** The name of the kind that an annotated method handles. */
    String kindOf(Class<?> beanType, Method method);

    /** The settings of a bulk handler. It is empty for any other. */
    Optional<Bulk> bulkOf(Class<?> beanType, Method method);
}
