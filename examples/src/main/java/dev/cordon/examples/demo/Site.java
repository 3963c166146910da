package dev.cordon.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;

/**
 * A site with a huge page in it. Every HTML page can be reached from the start.
 *
 * @param resources by path, unescaped and with a leading slash
 * @param generated whether the huge page is known to be the only one that is hard on a worker
 */
record Site(String description, Map<String, Resource> resources, String start, String hugePage, boolean generated) {
    static final int HUGE_PAGE_BYTES = 22_800_000;

    /** A path as it is written in a link. */
    static String href(String path) {
        return URLEncoder.encode(path, UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/")
                .replace("%7E", "~");
    }

    List<String> pages() {
        return resources.entrySet().stream()
                .filter(resource -> resource.getValue().html())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    long sizeOf(String path) {
        Resource resource = resources.get(path);
        return resource == null ? 0 : resource.size();
    }
}
