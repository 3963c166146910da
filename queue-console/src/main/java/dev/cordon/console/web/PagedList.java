package dev.cordon.console.web;

import dev.cordon.console.operations.query.ListPage;
import dev.cordon.console.operations.query.ListSearch;
import java.util.List;
import java.util.OptionalLong;

/**
 * A page of one of the lists on a web page. All of them share the search field {@code q}.
 *
 * @param field the query parameter that says how many of this list to skip
 */
record PagedList<T>(String field, ListPage<T> shown) {

    static ListSearch search(PageContext page) {
        return new ListSearch(page.request.field("q").orElse(""));
    }

    static <T> PagedList<T> of(PageContext page, String field, int size, ListPage.Source<T> source) {
        return new PagedList<>(field, ListPage.orLast(source, page.request.number(field, 0), size));
    }

    List<T> items() {
        return shown.items();
    }

    /** Returns the address of another page of this list, or an empty string if there is none. */
    String link(PageContext page, OptionalLong skip) {
        return skip.isEmpty()
                ? ""
                : page.link(page.request.path(), PageContext.withField(page.request.fields(), field, skip.getAsLong()))
                        + "#list-" + field;
    }
}
