package dev.cordon.micrometer;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps an application that makes up names from flooding its metrics. */
final class BoundedNames {
    private static final int LIMIT = 200;

    /** No queue or kind can have this name. */
    private static final Names OTHER = new Names("(other)", "(other)");

    private final Set<Names> admitted = ConcurrentHashMap.newKeySet();

    /** The first so many pairs keep their names, and the rest share one. */
    Names admit(String queue, String kind) {
        Names names = new Names(queue, kind);
        return admitted.contains(names) || add(names) ? names : OTHER;
    }

    private synchronized boolean add(Names names) {
        if (admitted.size() < LIMIT) {
            admitted.add(names);
        }
        return admitted.contains(names);
    }
}
