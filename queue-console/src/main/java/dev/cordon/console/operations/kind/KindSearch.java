package dev.cordon.console.operations.kind;

import dev.cordon.ErrorGroup;
import dev.cordon.ErrorGroups;
import dev.cordon.KindStatus;
import dev.cordon.console.operations.query.ListPage;
import dev.cordon.console.operations.query.ListSearch;
import java.util.List;
import java.util.stream.Stream;

/** Searches kinds and causes, for the dashboard and the command line alike. */
public record KindSearch(ListSearch search) {
    /** Reads each kind's name, queue and state. */
    public ListPage.Source<KindSummary> kinds(List<KindSummary> kinds) {
        return search.in(
                kinds,
                kind -> Stream.concat(
                        Stream.of(
                                kind.name(),
                                kind.status().map(KindStatus::queue).orElse("")),
                        kind.labels().stream()));
    }

    public ListPage.Source<ErrorGroup> causes(ErrorGroups errors) {
        return search.in(
                errors.groups(),
                group -> Stream.of(group.key(), group.pattern(), group.example().message()));
    }
}
