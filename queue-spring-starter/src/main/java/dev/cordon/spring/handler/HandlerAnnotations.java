package dev.cordon.spring.handler;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;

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
}
