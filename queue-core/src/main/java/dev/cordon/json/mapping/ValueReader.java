package dev.cordon.json.mapping;

import java.io.IOException;

/** Reads buffered JSON into an object, in the way that its argument says. */
@FunctionalInterface
public interface ValueReader<A> {
    Object read(A argument) throws IOException;
}
