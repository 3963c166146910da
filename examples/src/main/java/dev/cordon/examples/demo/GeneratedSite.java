package dev.cordon.examples.demo;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a site in memory: a tree of articles that also link back up, and a huge page found early in the crawl. */
final class GeneratedSite {
    private static final String HUGE_PAGE = "/everything.html";
    private static final int BRANCHES = 6;

    private GeneratedSite() {}

    /** A site of this many pages, counting the huge one. */
    static Site of(int pages) {
        int articles = pages - 1;
        Map<String, Resource> resources = new HashMap<>();
        for (int article = 0; article < articles; article++) {
            List<String> links = new ArrayList<>(List.of(path(0), path(article / BRANCHES) + "#top"));
            for (int child = article * BRANCHES + 1; child <= (article + 1) * BRANCHES && child < articles; child++) {
                links.add(path(child));
            }
            if (article == articles / 100) {
                links.add(HUGE_PAGE);
            }
            resources.put(path(article), Resource.page("Article " + article, links));
        }
        resources.put(HUGE_PAGE, Resource.hugePage(Site.HUGE_PAGE_BYTES));
        return new Site("a generated site of " + Screen.count(pages, "page"), resources, path(0), HUGE_PAGE, true);
    }

    private static String path(int article) {
        return article == 0 ? "/index.html" : "/articles/" + article + ".html";
    }
}
