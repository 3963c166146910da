package dev.cordon.json.rename;

import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A buffered JSON object, which can be read more than once. */
public interface BufferedObject {
    Set<String> names();

    /** The value of a field, or null unless it is a string. */
    @Nullable
    String text(String name) throws IOException;
}
