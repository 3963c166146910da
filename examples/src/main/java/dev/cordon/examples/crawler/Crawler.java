package dev.cordon.examples.crawler;

import dev.cordon.Run;
import dev.cordon.SizeCap;
import dev.cordon.sandbox.Sandbox;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Visits a page: stores its title, and enqueues the pages of the same site that it links to. */
public final class Crawler {
    private final Pages pages;
    private final SizeCap cap;
    private final @Nullable Sandbox sandbox;

    /** Without a sandbox, it reads pages in the worker's own heap. */
    public Crawler(Pages pages, SizeCap cap, @Nullable Sandbox sandbox) {
        this.pages = pages;
        this.cap = cap;
        this.sandbox = sandbox;
    }

    /** A page over the cap, or one that the server refuses, fails its task for good. Other failures are retried. */
    public void visit(URI url, Run run) throws Exception {
        var request = new PageReader.Request(url, cap.bytes());
        PageReader.Content page = sandbox == null ? PageReader.read(request) : sandbox.call(PageReader::read, request);
        pages.record(url, page.title(), page.links(), run);
    }
}
