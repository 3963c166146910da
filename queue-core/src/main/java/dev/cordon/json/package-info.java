/**
 * Internal: makes a value come back from JSON equal, or refuses it. {@link dev.cordon.json.CheckedJson} is the entry point.
 * The rules here do not depend on the version of Jackson; a {@link dev.cordon.json.JsonMapping} applies them to one.
 */
@NullMarked
package dev.cordon.json;

import org.jspecify.annotations.NullMarked;
