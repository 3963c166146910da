package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the Markdown files against the code. A source in this package says in its Javadoc which page it is for. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final List<String> SOURCES =
            List.of("examples/src/test/java/dev/cordon/manual", "examples/spring-boot/src/test/java/dev/cordon/manual");

    static Stream<String> pages() {
        return filesIn(ROOT.toFile())
                .map(file -> ROOT.relativize(file.toPath()).toString().replace('\\', '/'))
                .filter(name -> name.endsWith(".md"));
    }

    private static Stream<File> filesIn(File directory) {
        return Stream.of(directory.listFiles())
                .filter(file -> !file.getName().matches("\\..*|target|node_modules"))
                .flatMap(file -> file.isDirectory() ? filesIn(file) : Stream.of(file));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaSnippetIsCompiled(String page) throws IOException {
        String compiled = squeezed(sourcesFor(page));

        Stream<String> missing = Page.read(ROOT.resolve(page)).snippets.stream()
                .flatMap(snippet -> Stream.of(snippet.split("\\R\\s*\\R")))
                .filter(paragraph -> !compiled.contains(squeezed(paragraph)));

        assertThat(missing)
                .as("Java in %s that no source marked \"For %s.\" in %s has", page, page, SOURCES)
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyRelativeLinkLeadsSomewhere(String page) throws IOException {
        Path file = ROOT.resolve(page);
        List<String> broken = new ArrayList<>();
        for (String link : Page.read(file).links) {
            if (!resolves(file, URI.create(link))) {
                broken.add(link);
            }
        }

        assertThat(broken).as("Broken links in %s", page).isEmpty();
    }

    private static boolean resolves(Path from, URI link) throws IOException {
        if (link.isAbsolute()) {
            return true;
        }
        Path target = link.getPath().isEmpty() ? from : from.resolveSibling(link.getPath());
        return Files.exists(target)
                && (link.getFragment() == null || Page.read(target).anchors.contains(link.getFragment()));
    }

    private static String sourcesFor(String page) throws IOException {
        StringBuilder all = new StringBuilder();
        for (String directory : SOURCES) {
            try (var files = Files.newDirectoryStream(ROOT.resolve(directory))) {
                for (Path file : files) {
                    String source = Files.readString(file);
                    if (source.contains("/** For " + page + ". */")) {
                        all.append(source);
                    }
                }
            }
        }
        return all.toString();
    }

    private static String squeezed(String code) {
        return code.replaceAll("\\s", "");
    }
}
