package dev.cordon.testkit.process;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/**
 * The main class of a supervised JVM. It makes the JVM halt when its parent ends, then calls the real main method. The
 * parent keeps the other end of standard input open and never writes to it, and the system closes that end however the
 * parent dies.
 */
public final class ChildJvmMain {
    private static final int ORPHANED = 129;

    private ChildJvmMain() {}

    /** Takes the name of the main class, then its arguments. */
    public static void main(String[] arguments) throws Throwable {
        haltWhenClosed(System.in);
        System.setIn(InputStream.nullInputStream());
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

    private static void haltWhenClosed(InputStream parent) {
        Runtime runtime = Runtime.getRuntime();
        var watcher = new Thread(
                () -> {
                    try {
                        parent.read();
                    } catch (IOException e) {
                        // A broken pipe means the same as a closed one.
                    } finally {
                        runtime.halt(ORPHANED);
                    }
                },
                "cordon-parent-watcher");
        // This loads the JDK's shutdown classes now: halt() could not load them once the heap is full.
        runtime.removeShutdownHook(watcher);
        watcher.setDaemon(true);
        watcher.start();
    }
}
