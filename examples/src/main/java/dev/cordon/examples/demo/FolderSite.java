package dev.cordon.examples.demo;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Makes a site of a folder. Its files are listed once, and a request is only ever looked up in that list, so no path
 * leads outside. Hidden and unreadable files are left out, and so are links to folders and to files elsewhere.
 *
 * <p>The huge page is added in memory, with contents pages that lead to the files which nothing else links to.
 */
final class FolderSite extends SimpleFileVisitor<Path> {
    private static final String HUGE_PAGE = "/.demo/everything.html";
    private static final Pattern HTML = Pattern.compile("(?is).*\\.x?html?");
    private static final int LINKS_PER_CONTENTS_PAGE = 100;

    private final Path root;
    private final Map<String, Resource> resources = new TreeMap<>();

    private FolderSite(Path root) {
        this.root = root;
    }

    /** Throws, with a message for the user, if there is nothing to crawl. */
    static Site of(Path folder) throws IOException {
        if (!Files.isDirectory(folder) || !Files.isReadable(folder)) {
            throw new IOException("\"%s\" is not a folder that can be read.".formatted(folder));
        }
        var site = new FolderSite(folder.toRealPath());
        Files.walkFileTree(site.root, site);
        List<String> pages =
                site.resources.keySet().stream().filter(HTML.asMatchPredicate()).toList();
        if (pages.isEmpty()) {
            throw new IOException("\"%s\" holds no readable .html, .htm or .xhtml file.".formatted(folder));
        }
        int added = site.addContents(pages) + 1;
        site.resources.put(HUGE_PAGE, Resource.hugePage(Site.HUGE_PAGE_BYTES));
        String description =
                "%s (%s, and %s more added in memory)".formatted(folder, Screen.count(pages.size(), "page"), added);
        return new Site(description, site.resources, contents(0), HUGE_PAGE, false);
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        if (!isHidden(file) && Files.isRegularFile(file) && Files.isReadable(file)) {
            Path real = file.toRealPath();
            if (real.startsWith(root)) {
                String path = "/"
                        + root.relativize(file)
                                .toString()
                                .replace(root.getFileSystem().getSeparator(), "/");
                boolean html = HTML.matcher(path).matches();
                resources.put(path, new Resource(html, Files.size(real), out -> Files.copy(real, out)));
            }
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path unreadable, IOException e) {
        return FileVisitResult.CONTINUE;
    }

    private boolean isHidden(Path path) {
        return !path.equals(root) && path.getFileName().toString().startsWith(".");
    }

    /** Returns how many contents pages it took. */
    private int addContents(List<String> pages) {
        int number = 0;
        for (int from = 0; from < pages.size(); from += LINKS_PER_CONTENTS_PAGE, number++) {
            int to = Math.min(from + LINKS_PER_CONTENTS_PAGE, pages.size());
            List<String> links = new ArrayList<>(pages.subList(from, to));
            links.add(HUGE_PAGE);
            if (to < pages.size()) {
                links.add(contents(number + 1));
            }
            resources.put(
                    contents(number),
                    Resource.page("Contents", links.stream().map(Site::href).toList()));
        }
        return number;
    }

    private static String contents(int number) {
        return "/.demo/contents-" + (number + 1) + ".html";
    }
}
