package dev.cordon.json.reflect;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Detects that a module has not opened the package of a payload's class, and says how to open it. */
public final class ModuleAccess {
    /** The JDK's words. Jackson quotes them, but does not always keep the exception as a cause. */
    private static final Pattern DENIED =
            Pattern.compile("module (?!java\\.|jdk\\.)([\\w.]+) does not \"(?:opens|exports) ([\\w.]+)\"");

    private ModuleAccess() {}

    /**
     * Throws if a module hides fields of the class, which Jackson would leave out without an error. A record has an
     * accessor for each field, and an application cannot open the JDK.
     */
    public static void requireReadableFields(Class<?> type) {
        if (!type.isRecord()) {
            PayloadClasses.fields(type).stream()
                    .filter(field -> isOfApplication(field.getDeclaringClass()))
                    .forEach(field -> field.setAccessible(true));
        }
    }

    private static boolean isOfApplication(Class<?> type) {
        Module module = type.getModule();
        return module.isNamed() && !module.getName().matches("(java|jdk)\\..*");
    }

    /** The message for a failure that a closed package caused, or null for any other failure. */
    public static @Nullable String explain(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < 10; depth++, cause = cause.getCause()) {
            Matcher denied = DENIED.matcher(String.valueOf(cause.getMessage()));
            if (denied.find()) {
                return "Module %1$s does not open the package %2$s. Add \"opens %2$s;\" to its module-info.java."
                        .formatted(denied.group(1), denied.group(2));
            }
        }
        return null;
    }
}
