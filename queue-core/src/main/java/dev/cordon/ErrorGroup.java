package dev.cordon;

import java.util.List;

/**
 * Tasks whose errors have one cause: the first lines of their messages differ only in ids, numbers, addresses or quoted text.
 *
 * @param key ten hexadecimal digits that depend on the pattern alone
 * @param pattern the first line, with {@code …} for each part that may differ
 * @param example the error of the newest task
 * @param kinds in alphabetical order
 * @param taskIds newest first
 */
public record ErrorGroup(String key, String pattern, TaskError example, List<String> kinds, List<Long> taskIds) {
    public int size() {
        return taskIds.size();
    }
}
