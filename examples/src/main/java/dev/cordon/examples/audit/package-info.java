/** An audit log of field-level diffs. Start reading at {@link dev.cordon.examples.audit.Catalogues}. */
@NullMarked
package dev.cordon.examples.audit;

import org.jspecify.annotations.NullMarked;
