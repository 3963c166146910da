/** The PostgreSQL schema, as numbered SQL files. */
@NullMarked
package dev.cordon.migrations;

import org.jspecify.annotations.NullMarked;
