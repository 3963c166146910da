package dev.cordon;

import java.util.List;
import java.util.function.Function;

/**
 * A part of what a search has found.
 *
 * @param total how many match, including those that were skipped or are past the limit
 */
public record SearchResult<T>(List<T> items, long total) {

    public SearchResult {
        items = List.copyOf(items);
    }

    /** Takes a part of a list that has all the matches. */
    public static <T> SearchResult<T> of(List<T> matches, long skip, int limit) {
        return new SearchResult<>(matches.stream().skip(skip).limit(limit).toList(), matches.size());
    }

    public <R> SearchResult<R> map(Function<T, R> mapper) {
        return new SearchResult<>(items.stream().map(mapper).toList(), total);
    }
}
