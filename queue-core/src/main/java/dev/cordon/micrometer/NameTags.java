package dev.cordon.micrometer;

import io.micrometer.core.instrument.Tags;

/** A queue and a kind, as tags. */
record NameTags(String queue, String kind) {
    Tags tags() {
        return Tags.of("queue", queue, "kind", kind);
    }
}
