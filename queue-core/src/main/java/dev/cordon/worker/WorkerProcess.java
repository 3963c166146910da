package dev.cordon.worker;

import dev.cordon.text.Printable;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/** What the workers of one JVM share, because they live and die together. */
final class WorkerProcess {
    static final WorkerProcess CURRENT = new WorkerProcess(new SecureRandom());

    private final RandomGenerator ids;
    private final IsolationGate gate = new IsolationGate(Ticker.SYSTEM);
    private final String host = hostName();
    private volatile Era era;

    WorkerProcess(RandomGenerator ids) {
        this.ids = ids;
        this.era = new Era(newId());
    }

    IsolationGate gate() {
        return gate;
    }

    Era era() {
        return era;
    }

    /** The era in which a worker joins now. */
    synchronized Era liveEra() {
        if (era.isOver()) {
            era = new Era(newId());
        }
        return era;
    }

    /** After a death that the process survived, as by freezing, so that the next is not taken for the same one. */
    synchronized void renumber(Era era, long diedUnder) {
        if (era.id() == diedUnder) {
            era.id(newId());
        }
    }

    long newId() {
        return ids.nextLong(1, Long.MAX_VALUE);
    }

    String host() {
        return host;
    }

    long pid() {
        return ProcessHandle.current().pid();
    }

    long heapUsed() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    long heapMax() {
        return Runtime.getRuntime().maxMemory();
    }

    /** Whether the heap is still nearly full after a collection, as it is when a killer has leaked. */
    boolean isHeapExhausted() {
        long threshold = heapMax() - heapMax() / 10;
        if (heapUsed() > threshold) {
            System.gc();
        }
        return heapUsed() > threshold;
    }

    private static String hostName() {
        try {
            return Printable.line(InetAddress.getLocalHost().getHostName(), 255);
        } catch (UnknownHostException e) {
            return "unknown";
        }
    }
}
