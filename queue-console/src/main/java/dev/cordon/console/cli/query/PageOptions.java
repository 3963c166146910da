package dev.cordon.console.cli.query;

import dev.cordon.console.cli.output.Terminal;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.operations.query.ListPage;
import dev.cordon.console.operations.query.ListSearch;
import dev.cordon.console.text.Formats;
import java.util.OptionalLong;
import picocli.CommandLine.Option;

/** The options that search a list and page through it. */
final class PageOptions {
    @Option(
            names = {"-s", "--search"},
            paramLabel = "TEXT",
            description = "Only the rows that have this text.")
    private String text = "";

    @Option(names = "--skip", paramLabel = "N", description = "Leave out the first N rows, to get a later page.")
    private long skip;

    ListSearch search() {
        return new ListSearch(text);
    }

    boolean isGiven() {
        return !text.isEmpty() || skip != 0;
    }

    <T> ListPage<T> read(LimitOption limit, ListPage.Source<T> source) {
        if (skip < 0) {
            throw new IllegalArgumentException("--skip is %s; it must be 0 or more.".formatted(skip));
        }
        return ListPage.of(source, skip, limit.rows());
    }

    /** Returns what to say of an empty page. */
    String emptyMessage(ListPage<?> page, String ifListIsEmpty) {
        if (page.total() > 0) {
            return "The list ends before this page.";
        }
        return text.isEmpty() ? ifListIsEmpty : "Nothing matches %s.".formatted(Formats.quoted(text));
    }

    /** Prints the total, and how to get the neighbouring pages, unless the page is the whole list. */
    static void printPosition(Terminal terminal, ListPage<?> page) {
        if (!page.isWholeList()) {
            terminal.warn(page.range() + "." + hint("Previous", page.previous()) + hint("Next", page.next()));
        }
    }

    private static String hint(String name, OptionalLong skip) {
        return skip.isPresent() ? " %s page: --skip %s.".formatted(name, skip.getAsLong()) : "";
    }
}
