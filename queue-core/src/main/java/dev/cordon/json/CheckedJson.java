package dev.cordon.json;

import dev.cordon.json.equality.EqualityCheck;
import dev.cordon.json.equality.VerifiedShapes;
import dev.cordon.json.mapping.FieldPath;
import dev.cordon.json.mapping.JsonMapping;
import dev.cordon.json.mapping.PayloadException;
import dev.cordon.json.reflect.ModuleAccess;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes a value only if it can be read back equal. To find out, it reads the JSON back and compares the two values. It
 * skips that for a value whose shape has already passed.
 */
public final class CheckedJson {
    /** Jackson's messages can go on to quote a value, so only the class is taken from them. */
    private static final Pattern UNREADABLE_CLASS = Pattern.compile("Cannot [^\"'`]*?(?:`|class )([\\w.$]+)");

    private static final String IF_NOT_NEEDED = "If a field need not arrive, mark it @JsonIgnore.";

    private final JsonMapping mapping;
    private final VerifiedShapes verified;

    public CheckedJson(JsonMapping mapping) {
        this.mapping = mapping;
        this.verified = new VerifiedShapes(mapping);
    }

    public void encode(Object value, Type type, OutputStream out) throws IOException {
        try {
            writeAndCheck(value, type, out);
        } catch (IOException | RuntimeException e) {
            throwIfPackageIsClosed(e);
            throw e;
        }
    }

    private void writeAndCheck(Object value, Type type, OutputStream out) throws IOException {
        // A codec that wraps this one may have written bytes of its own first.
        CappedOutput onlyJson = out instanceof CappedOutput capped && capped.size() == 0 ? capped : null;
        try {
            mapping.write(value, type, out);
        } catch (IOException e) {
            throw unwritable(type, e);
        }
        if ((out instanceof CappedOutput capped && capped.isOverCap()) || verified.contains(value, type)) {
            return;
        }
        EqualityCheck comparison = new EqualityCheck(mapping);
        try {
            byte[] json = onlyJson != null ? onlyJson.toByteArray() : mapping.write(value, type);
            comparison.requireEqual(value, mapping.read(json, type), type);
        } catch (IOException e) {
            throw Objects.requireNonNullElseGet(PayloadException.within(e), () -> unreadable(type, e));
        }
        if (comparison.holdsForSameShape()) {
            verified.add(value, type);
        }
    }

    /** Returns null for the JSON {@code null}, which each caller of a codec checks for. */
    @SuppressWarnings({"NullAway", "unchecked", "TypeParameterUnusedInFormals"}) // The caller's type describes T.
    public <T> T decode(byte[] json, Type type) throws IOException {
        try {
            return (T) mapping.read(json, type);
        } catch (IOException e) {
            throwIfPackageIsClosed(e);
            throw Objects.requireNonNullElse(PayloadException.within(e), e);
        } catch (RuntimeException e) {
            throwIfPackageIsClosed(e);
            throw e;
        }
    }

    /** The same for the values of steps, signals and results. Its errors have no cause, since Jackson's messages quote values. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // The caller's type describes T.
    public <T> T decodeValue(byte[] json, Type type) throws IOException {
        try {
            return decode(json, type);
        } catch (PayloadException e) {
            throw new PayloadException(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new PayloadException("Jackson cannot read %s from the JSON (%s)."
                    .formatted(
                            FieldPath.describe(mapping.pathOf(e), type),
                            e.getClass().getSimpleName()));
        }
    }

    private static void throwIfPackageIsClosed(Exception failure) throws PayloadException {
        String message = ModuleAccess.explain(failure);
        if (message != null) {
            throw new PayloadException(message, failure);
        }
    }

    private PayloadException unwritable(Type type, IOException cause) {
        return new PayloadException(
                ("Jackson cannot write %s. The value may refer to itself or be nested too deeply, a map may have a null "
                                + "key, or a getter or serializer may have thrown: see the cause. %s")
                        .formatted(FieldPath.describe(mapping.pathOf(cause), type), IF_NOT_NEEDED),
                cause);
    }

    private PayloadException unreadable(Type type, IOException cause) {
        Matcher named = UNREADABLE_CLASS.matcher(String.valueOf(cause.getMessage()));
        return new PayloadException(
                ("Jackson cannot read %s back from the JSON that it writes for %s. Make it a record, or give it a "
                                + "constructor that takes all its fields or none. Make an interface or abstract class sealed. "
                                + "As a map key, use a string, a number, an enum or a record. %s")
                        .formatted(
                                named.lookingAt() ? named.group(1) : type.getTypeName(),
                                FieldPath.describe(mapping.pathOf(cause), type),
                                IF_NOT_NEEDED),
                cause);
    }
}
