package dev.cordon.testkit.process;

import dev.cordon.sandbox.process.ParentJvm;
import dev.cordon.spi.InternalPackages;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** The main class of a supervised JVM. It makes the JVM halt when its parent ends, then calls the real main method. */
public final class SupervisedMain {
    private SupervisedMain() {}

    /** Takes the name of the main class, then its arguments. */
    public static void main(String[] arguments) throws Throwable {
        InternalPackages.exportTo(SupervisedMain.class.getModule());
        ParentJvm.haltWhenItEnds();
        Method main = mainMethod(Class.forName(arguments[0]));
        main.setAccessible(true);
        // Unlike Method.invoke, a handle lets an exception through unwrapped.
        MethodHandles.lookup().unreflect(main).invokeExact(Arrays.copyOfRange(arguments, 1, arguments.length));
    }

    public static Method mainMethod(Class<?> mainClass) {
        return Arrays.stream(mainClass.getMethods())
                .filter(method -> method.getName().equals("main")
                        && Modifier.isStatic(method.getModifiers())
                        && method.getReturnType() == void.class
                        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class}))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("%s cannot be run. Give it a public static void main(String[])."
                                .formatted(mainClass.getName())));
    }
}
