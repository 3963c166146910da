package dev.cordon.examples.uploads;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cordon.PermanentFailure;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;

/** Runs in the sandbox. A real application would call a parser for PDF here. */
final class PageExtractor {
    private PageExtractor() {}

    /** Splits UTF-8 text at its form feeds. */
    static List<String> extract(byte[] content) {
        try {
            return List.of(UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(content))
                    .toString()
                    .split("\f", -1));
        } catch (CharacterCodingException e) {
            throw new PermanentFailure("The document is not UTF-8 text.", e);
        }
    }
}
