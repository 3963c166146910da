package dev.cordon.sandbox;

import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Functions that several tests call in a child. */
final class ChildFunctions {
    private static final List<Object> kept = new ArrayList<>();
    static volatile Object garbage;

    private ChildFunctions() {}

    static long pid(int unused) {
        return ProcessHandle.current().pid();
    }

    static long keepMegabytes(int megabytes) {
        for (int count = 0; count < megabytes * 16; count++) {
            kept.add(new byte[64 * 1024]);
        }
        return pid(0);
    }

    /** Tells a {@link RunningCalls} that the call has begun. The connection stays open until this JVM ends. */
    static Socket report(int port) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        kept.add(socket);
        new DataOutputStream(socket.getOutputStream()).writeLong(pid(0));
        return socket;
    }

    static long awaitRelease(int port) throws IOException {
        report(port).getInputStream().read();
        return pid(0);
    }

    /** The loops are compiled before it reports. By default, the compiler would put no safepoint in them. */
    static void spin(int port) throws IOException {
        for (int round = 0; round < 20_000; round++) {
            garbage = count(30);
        }
        report(port);
        garbage = count(Integer.MAX_VALUE);
    }

    private static long count(int limit) {
        long sum = 1;
        for (int outer = 0; outer < Math.min(limit, 100); outer++) {
            for (int inner = 0; inner < limit; inner++) {
                sum = sum * 31 + (sum >>> 7) % (inner | 1);
            }
        }
        return sum;
    }

    /** Keeps the heap so full that the JVM does little but collect garbage. */
    static void thrash(int port) throws IOException {
        Runtime runtime = Runtime.getRuntime();
        Object[] chain = null;
        do {
            for (int count = 0; count < 40_000; count++) {
                chain = new Object[] {chain};
            }
            System.gc();
        } while (runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() > 2 << 20);
        kept.add(chain);
        report(port);
        for (long count = 0; count < 100_000_000; count++) {
            garbage = new byte[4096];
        }
    }
}
