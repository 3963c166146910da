package dev.cordon.micrometer;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Limits the number of distinct queue and kind tags, for applications that generate those names. */
final class NameTagLimiter {
    private static final int LIMIT = 200;

    /** No queue or kind can have this name. */
    private static final NameTags OTHER = new NameTags("(other)", "(other)");

    private final Set<NameTags> admitted = ConcurrentHashMap.newKeySet();

    /** The first {@link #LIMIT} pairs keep their names, and all later ones become {@link #OTHER}. */
    NameTags limit(String queue, String kind) {
        NameTags names = new NameTags(queue, kind);
        return admitted.contains(names) || add(names) ? names : OTHER;
    }

    private synchronized boolean add(NameTags names) {
        if (admitted.size() < LIMIT) {
            admitted.add(names);
        }
        return admitted.contains(names);
    }
}
