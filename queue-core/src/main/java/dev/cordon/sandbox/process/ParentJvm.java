package dev.cordon.sandbox.process;

import dev.cordon.util.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** What a child JVM does to reach its parent, and to end with it. */
public final class ParentJvm {
    private static final int ORPHANED = 129;
    private static final long MILLIS_TO_KILL_DESCENDANTS = 1000;
    private static final Thread DESCENDANT_KILLER =
            DaemonThreads.create("cordon-descendant-killer", ParentJvm::killDescendants);

    private ParentJvm() {}

    /** The child's side of its conversation with the parent. */
    @FunctionalInterface
    public interface Conversation {
        void run(MessageChannel parent) throws Exception;
    }

    /**
     * The body of the main method of a {@link ChildJvm}. It halts the JVM at the end, so that no thread or shutdown hook can keep
     * that alive.
     */
    public static void serve(String[] arguments, Conversation conversation) {
        int exitCode = 1;
        try {
            haltWhenItEnds();
            Runtime.getRuntime().addShutdownHook(new Thread(ParentJvm::killDescendants));
            ignoreStopSignals();
            beKilledBeforeParent();
            conversation.run(new MessageChannel(SocketChannel.open(UnixDomainSocketAddress.of(arguments[0]))));
            exitCode = 0;
        } catch (Throwable thrown) {
            thrown.printStackTrace(System.err);
        } finally {
            halt(exitCode);
        }
    }

    /**
     * Makes this JVM halt when its parent ends. The parent keeps the other end of standard input open and never writes to it, and
     * the system closes that end however the parent dies.
     */
    public static void haltWhenItEnds() {
        InputStream parent = System.in;
        System.setIn(InputStream.nullInputStream());
        Thread watcher = DaemonThreads.create("cordon-parent-watcher", () -> {
            try {
                parent.read();
            } catch (IOException e) {
                // A broken pipe means the same as a closed one.
            } finally {
                halt(ORPHANED);
            }
        });
        // This loads the JDK's shutdown classes now: halt() could not load them once the heap is full.
        Runtime.getRuntime().removeShutdownHook(watcher);
        watcher.start();
    }

    /** Listing the descendants needs memory, so it has a thread of its own and a time limit. */
    private static synchronized void halt(int exitCode) {
        try {
            DESCENDANT_KILLER.start();
            DESCENDANT_KILLER.join(MILLIS_TO_KILL_DESCENDANTS);
        } catch (InterruptedException e) {
            // The JVM halts anyway.
        } finally {
            Runtime.getRuntime().halt(exitCode);
        }
    }

    private static void killDescendants() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }

    /** Where Linux kills only one process for lack of memory, it would choose the largest, which may be the parent. */
    private static void beKilledBeforeParent() {
        try {
            Files.writeString(Path.of("/proc/self/oom_score_adj"), "1000", StandardOpenOption.WRITE);
        } catch (IOException e) {
            // Other systems have no such setting.
        }
    }

    /**
     * A terminal and systemd send their signal to every process of a service, and the parent needs its children while it drains.
     * The only API for this is in jdk.unsupported, which a runtime may lack and which javac warns of.
     */
    private static void ignoreStopSignals() {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Method handle = signal.getMethod("handle", signal, handler);
            // Not SIG_IGN, which the processes that this one starts would inherit.
            Object ignore = Proxy.newProxyInstance(null, new Class<?>[] {handler}, (proxy, method, unused) -> null);
            for (String name : List.of("INT", "TERM", "HUP")) {
                handle.invoke(null, signal.getConstructor(String.class).newInstance(name), ignore);
            }
        } catch (ReflectiveOperationException e) {
            // Such a signal then ends the child, as any other death does.
        }
    }
}
