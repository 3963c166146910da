package dev.cordon.console.web;

import dev.cordon.WorkQueue;

/** To be written. */
record KindPages(WorkQueue queue) {
    void addTo(Routes routes) {}
}
