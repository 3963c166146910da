package dev.cordon.spring.json.jackson3;

import dev.cordon.json.mapping.CachingMapping;
import dev.cordon.json.mapping.FieldPath;
import dev.cordon.json.mapping.MappingRules;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.util.TokenBuffer;

/** Applies the rules for payloads to copies of a Jackson 3 mapper. */
public final class Jackson3Mapping extends CachingMapping<ObjectWriter, ObjectReader> {
    private final JsonMapper strict;
    private final JsonMapper lenient;

    public Jackson3Mapping(JsonMapper original) {
        strict = copy(original, false)
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .clearProblemHandlers()
                .addHandler(new FailOnUnknown())
                .build();
        lenient = copy(original, true)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
    }

    /** By default Jackson limits reads but not writes. Only a subclass of its builder can remove the limits in a copy. */
    private static final class WithoutReadLimits extends JsonMapper.Builder {
        WithoutReadLimits(JsonMapper original) {
            super(new StateImpl(original.rebuild()));
            JsonFactory factory = original.tokenStreamFactory();
            _streamFactory = factory.rebuild()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .maxNumberLength(Integer.MAX_VALUE)
                            .maxNestingDepth(factory.streamWriteConstraints().getMaxNestingDepth())
                            .build())
                    .build();
        }
    }

    /** Ends a strict read without a stack trace, which would cost more than the lenient read that follows. */
    private static final class FailOnUnknown extends DeserializationProblemHandler {
        @Override
        public boolean handleUnknownProperty(
                DeserializationContext context,
                JsonParser in,
                ValueDeserializer<?> deserializer,
                Object owner,
                String name) {
            throw new DatabindException(null, "Unknown field") {
                @Override
                public synchronized Throwable fillInStackTrace() {
                    return this;
                }
            };
        }
    }

    private JsonMapper.Builder copy(JsonMapper original, boolean isLenient) {
        return new WithoutReadLimits(original)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(
                        DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
                        DateTimeFeature.TRUNCATE_TO_MSECS_ON_READ,
                        DateTimeFeature.TRUNCATE_TO_MSECS_ON_WRITE,
                        DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS,
                        DateTimeFeature.WRITE_DATES_WITH_CONTEXT_TIME_ZONE,
                        DateTimeFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .disable(
                        SerializationFeature.FAIL_ON_EMPTY_BEANS,
                        SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS,
                        SerializationFeature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED)
                .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                .disable(MapperFeature.USE_GETTERS_AS_SETTERS)
                .disable(
                        DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES,
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .changeDefaultPropertyInclusion(unused -> MappingRules.inclusion(Object.class))
                .addModule(new SimpleModule("cordon") {
                    @Override
                    public void setupModule(SetupContext context) {
                        new Jackson3Writing(original, Jackson3Mapping.this).addTo(context);
                        new Jackson3Reading(original, Jackson3Mapping.this, isLenient).addTo(context);
                    }
                });
    }

    @Override
    public void write(Object value, Type declared, OutputStream out) throws IOException {
        try {
            writer(declared, value.getClass()).writeValue(out, value);
        } catch (JacksonException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    protected @Nullable Object read(byte[] json, Type type, boolean isLenient) throws IOException {
        try {
            return reader(type, isLenient).readValue(json);
        } catch (JacksonException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public boolean hasNonFiniteNumber(Object value) {
        TokenBuffer tokens = TokenBuffer.forGeneration();
        strict.writeValue(tokens, value);
        for (JsonParser in = tokens.asParser(); in.nextToken() != null; ) {
            if (in.isNaN()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<FieldPath.Step> pathOf(IOException failure) {
        return failure.getCause() instanceof JacksonException located
                ? located.getPath().stream()
                        .map(step -> new FieldPath.Step(step.from(), step.getPropertyName()))
                        .toList()
                : List.of();
    }

    @Override
    protected ObjectReader newReader(Type type, boolean isLenient) {
        JsonMapper mapper = isLenient ? lenient : strict;
        return mapper.readerFor(mapper.constructType(type));
    }

    @Override
    protected ObjectWriter newWriter(Type declared, Class<?> actual) {
        JavaType type = strict.constructType(declared);
        return strict.writer(SerializationFeature.EAGER_SERIALIZER_FETCH)
                .forType(
                        type.isTypeOrSuperTypeOf(actual)
                                ? strict.getTypeFactory().constructSpecializedType(type, actual, true)
                                : strict.constructType(actual));
    }
}
