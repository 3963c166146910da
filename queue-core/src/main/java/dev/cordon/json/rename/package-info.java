/** Internal: detects stored JSON that has the old name of a renamed field. */
@NullMarked
package dev.cordon.json.rename;

import org.jspecify.annotations.NullMarked;
