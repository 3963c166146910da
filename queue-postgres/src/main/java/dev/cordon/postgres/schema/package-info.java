/** Internal: installs and upgrades the schema, and checks its version. */
@NullMarked
package dev.cordon.postgres.schema;

import org.jspecify.annotations.NullMarked;
