/** Takes an uploaded document through several steps and an approval. Start at {@link UploadPipeline}. */
@NullMarked
package dev.cordon.examples.uploads;

import org.jspecify.annotations.NullMarked;
