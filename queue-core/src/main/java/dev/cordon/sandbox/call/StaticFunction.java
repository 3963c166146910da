package dev.cordon.sandbox.call;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A static method of one parameter. A child finds it by its id, and so does not initialise the class that refers to it.
 *
 * @param id the class, the method's name and its descriptor, with spaces between them
 */
public record StaticFunction(
        String id, @Nullable ClassLoader loader, Method method, ValueType argumentType, ValueType resultType) {
    private static final String CURE =
            "Refer to a static method, such as Pdf::extract, and pass all that it needs in its argument.";
    private static final String IGNORING_RESULT = " void";

    /** Whether a lambda captures, and what it calls, are the same for all instances of its class. */
    private static final ClassValue<@Nullable StaticFunction[]> KNOWN = new ClassValue<>() {
        @Override
        protected @Nullable StaticFunction[] computeValue(Class<?> type) {
            return new StaticFunction[1];
        }
    };

    /** Throws {@link IllegalArgumentException}, with the cure, if a child could not call it. */
    public static StaticFunction of(Serializable reference, boolean ignoreResult) {
        @Nullable StaticFunction[] known = KNOWN.get(reference.getClass());
        StaticFunction function = known[0];
        if (function == null) {
            try {
                String id = idOf(reference) + (ignoreResult ? IGNORING_RESULT : "");
                function = find(id, reference.getClass().getClassLoader());
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("The function's method was not found. " + CURE, e);
            }
            known[0] = function;
        }
        return function;
    }

    private static String idOf(Serializable reference) {
        SerializedLambda lambda = describe(reference);
        if (lambda == null) {
            throw new IllegalArgumentException(
                    "The function is an instance of %s, which cannot be sent to another JVM. %s"
                            .formatted(reference.getClass().getName(), CURE));
        }
        String owner = lambda.getImplClass().replace('/', '.');
        String name = name(owner, lambda.getImplMethodName());
        if (lambda.getCapturedArgCount() > 0) {
            Object captured = lambda.getCapturedArg(0);
            throw new IllegalArgumentException("The function %s captures %s, which stays in this JVM. %s"
                    .formatted(
                            name,
                            captured == null
                                    ? "a variable"
                                    : "a " + captured.getClass().getTypeName(),
                            CURE));
        }
        if (lambda.getImplMethodKind() != MethodHandleInfo.REF_invokeStatic) {
            throw new IllegalArgumentException("The function %s is not a static method. %s".formatted(name, CURE));
        }
        return String.join(" ", owner, lambda.getImplMethodName(), lambda.getImplMethodSignature());
    }

    /** Serialization can ask a lambda to describe itself even in a package that is not open. Nothing is written. */
    private static @Nullable SerializedLambda describe(Serializable reference) {
        List<Object> replaced = new ArrayList<>();
        try (var out = new ObjectOutputStream(OutputStream.nullOutputStream()) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected @Nullable Object replaceObject(Object object) {
                replaced.add(object);
                return null;
            }
        }) {
            out.writeObject(reference);
        } catch (IOException e) {
            return null;
        }
        return replaced.get(0) instanceof SerializedLambda lambda ? lambda : null;
    }

    static StaticFunction find(String id, @Nullable ClassLoader loader) throws ReflectiveOperationException {
        String[] words = id.split(" ", -1);
        Class<?> owner = Class.forName(words[0], false, loader);
        MethodType signature = MethodType.fromMethodDescriptorString(words[2], loader);
        Method method = declaredOrInherited(owner, words[1], signature.parameterArray());
        if (!method.trySetAccessible()) {
            throw new IllegalArgumentException(
                    "The function %s is in a package that its module does not open. Add \"opens %s;\" to the module-info.java of %s."
                            .formatted(
                                    name(method),
                                    owner.getPackageName(),
                                    owner.getModule().getName()));
        }
        return new StaticFunction(
                id,
                loader,
                method,
                valueType("argument", method.getGenericParameterTypes()[0], method),
                id.endsWith(IGNORING_RESULT)
                        ? ValueType.NOTHING
                        : valueType("result", method.getGenericReturnType(), method));
    }

    private static Method declaredOrInherited(Class<?> owner, String name, Class<?>[] parameters)
            throws NoSuchMethodException {
        try {
            return owner.getDeclaredMethod(name, parameters);
        } catch (NoSuchMethodException e) {
            return owner.getMethod(name, parameters);
        }
    }

    private static ValueType valueType(String role, Type declared, Method method) {
        try {
            return ValueType.of(declared);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The %s of %s is declared as %s, which cannot be sent to another JVM. %s"
                    .formatted(role, name(method), declared.getTypeName(), e.getMessage()));
        }
    }

    /** Such as "Pdf::extract", or "Uploads::lambda". */
    public String name() {
        return name(method);
    }

    private static String name(Method method) {
        return name(method.getDeclaringClass().getName(), method.getName());
    }

    private static String name(String owner, String method) {
        return owner.substring(owner.lastIndexOf('.') + 1).replace('$', '.') + "::"
                + method.replaceFirst("^lambda\\$.*", "lambda").replace("<init>", "new");
    }
}
