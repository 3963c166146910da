package dev.cordon.console.operations.query;

import dev.cordon.SearchResult;
import dev.cordon.console.text.Formats;
import java.util.List;
import java.util.OptionalLong;

/**
 * One page of a list.
 *
 * @param skipped how many matches come before it
 * @param size how many a full page has
 */
public record ListPage<T>(List<T> items, long skipped, int size, long total) {

    /** Reads a part of a list. */
    public interface Source<T> {
        SearchResult<T> read(long skip, int limit);
    }

    public static <T> ListPage<T> of(Source<T> source, long skip, int size) {
        SearchResult<T> found = source.read(skip, size);
        return new ListPage<>(found.items(), skip, size, found.total());
    }

    /** Returns the last page if the list has become too short for the one that was asked for. */
    public static <T> ListPage<T> orLast(Source<T> source, long skip, int size) {
        ListPage<T> page = of(source, skip, size);
        return page.items.isEmpty() && skip > 0 ? of(source, page.lastPageStart(), size) : page;
    }

    /** Returns the skip of the previous page. Empty on the first. */
    public OptionalLong previous() {
        return skipped == 0
                ? OptionalLong.empty()
                : OptionalLong.of(items.isEmpty() ? lastPageStart() : Math.max(0, skipped - size));
    }

    /** Returns the skip of the next page. Empty on the last. */
    public OptionalLong next() {
        return skipped + items.size() < total ? OptionalLong.of(skipped + items.size()) : OptionalLong.empty();
    }

    public boolean isWholeList() {
        return previous().isEmpty() && next().isEmpty();
    }

    /** Returns a phrase such as "21–40 of 121". */
    public String range() {
        String part =
                items.isEmpty() ? "None" : Formats.number(skipped + 1) + "–" + Formats.number(skipped + items.size());
        return isWholeList() ? Formats.number(total) + " in all" : part + " of " + Formats.number(total);
    }

    private long lastPageStart() {
        return Math.max(0, total - 1) / size * size;
    }
}
