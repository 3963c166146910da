package dev.cordon.spring.json.jackson3;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.cordon.json.mapping.ClassLayouts;
import dev.cordon.json.mapping.JsonMapping;
import dev.cordon.json.mapping.MappedProperty;
import dev.cordon.json.mapping.MappingRules;
import dev.cordon.json.mapping.SealedTypes;
import dev.cordon.json.mapping.StableOrder;
import dev.cordon.json.reflect.PayloadClasses;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JacksonModule.SetupContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.introspect.VirtualAnnotatedMember;
import tools.jackson.databind.introspect.VisibilityChecker;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.VirtualBeanPropertyWriter;
import tools.jackson.databind.ser.jdk.JDKKeySerializers;
import tools.jackson.databind.ser.std.StdConvertingSerializer;
import tools.jackson.databind.type.CollectionType;
import tools.jackson.databind.type.MapType;
import tools.jackson.databind.util.SimpleBeanPropertyDefinition;
import tools.jackson.databind.util.StdConverter;

/** Changes how Jackson 3 writes. */
final class Jackson3Writing extends ValueSerializerModifier {
    private final ObjectMapper original;
    private final JsonMapping mapping;

    Jackson3Writing(ObjectMapper original, JsonMapping mapping) {
        this.original = original;
        this.mapping = mapping;
    }

    void addTo(SetupContext context) {
        context.addSerializerModifier(this);
        context.insertAnnotationIntrospector(new NopAnnotationIntrospector() {
            @Override
            public JsonInclude.Value findPropertyInclusion(MapperConfig<?> config, Annotated annotated) {
                return MappingRules.inclusion(annotated.getRawType());
            }
        });
        // This introspector comes last, so that annotations override it.
        context.appendAnnotationIntrospector(new NopAnnotationIntrospector() {
            @Override
            public VisibilityChecker findAutoDetectVisibility(
                    MapperConfig<?> config, AnnotatedClass type, VisibilityChecker checker) {
                return PayloadClasses.isOpen(type.getRawType()) ? checker.withFieldVisibility(Visibility.ANY) : checker;
            }

            @Override
            public boolean hasIgnoreMarker(MapperConfig<?> config, AnnotatedMember member) {
                return PayloadClasses.isGenerated(member.getName(), member.getRawType());
            }
        });
    }

    @Override
    public List<BeanPropertyWriter> orderProperties(
            SerializationConfig config, BeanDescription.Supplier bean, List<BeanPropertyWriter> writers) {
        List<Annotation> annotations = bean.getClassInfo().annotations().toList();
        List<MappedProperty> properties = bean.get().findProperties().stream()
                .filter(each ->
                        writers.stream().anyMatch(writer -> writer.getName().equals(each.getName())))
                .map(each -> property(each, bean.getBeanClass(), annotations))
                .toList();
        List<String> computed = mapping.layouts().add(bean.getBeanClass(), annotations, properties);
        for (BeanPropertyWriter writer : writers) {
            mapping.layouts()
                    .recordSerializer(bean.getBeanClass(), writer.hasSerializer() ? writer.getSerializer() : writer);
        }
        List<BeanPropertyWriter> kept = new ArrayList<>(writers);
        kept.removeIf(writer -> computed.contains(writer.getName()));
        SealedTypes.nameOf(bean.getBeanClass(), annotations)
                .ifPresent(name -> kept.add(0, new TypeName(config, bean, config.constructType(String.class), name)));
        return kept;
    }

    private MappedProperty property(BeanPropertyDefinition found, Class<?> owner, List<Annotation> ofClass) {
        List<Annotation> annotations = found.getAccessor().annotations().toList();
        JsonInclude.Value ofMapper = original.serializationConfig().getDefaultPropertyInclusion(owner);
        return new MappedProperty(
                found.getName(),
                found.getAccessor().getRawType(),
                found.hasField() ? found.getField().getAnnotated() : null,
                found.hasGetter() ? found.getGetter().getAnnotated() : null,
                found.hasField() || found.hasSetter() || found.hasConstructorParameter(),
                found.isExplicitlyIncluded(),
                ClassLayouts.inclusion(annotations, ofClass, ofMapper.getValueInclusion()),
                annotations);
    }

    @Override
    public ValueSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> found) {
        mapping.layouts().recordSerializer(bean.getBeanClass(), found);
        return found;
    }

    @Override
    public ValueSerializer<?> modifyCollectionSerializer(
            SerializationConfig config, CollectionType type, BeanDescription.Supplier bean, ValueSerializer<?> found) {
        return inStableOrder(type, found);
    }

    @Override
    public ValueSerializer<?> modifyMapSerializer(
            SerializationConfig config, MapType type, BeanDescription.Supplier bean, ValueSerializer<?> found) {
        return inStableOrder(type, found);
    }

    private ValueSerializer<?> inStableOrder(JavaType type, ValueSerializer<?> found) {
        if (!mapping.layouts().recordSerializer(type.getRawClass(), found)
                || !StableOrder.appliesTo(type.getRawClass())) {
            return found;
        }
        StableOrder order = new StableOrder(mapping.layouts());
        StdConverter<Object, Object> sorting = new StdConverter<>() {
            @Override
            public Object convert(Object container) {
                return order.sorted(container);
            }
        };
        return new StdConvertingSerializer(sorting, type, found, null);
    }

    @Override
    public ValueSerializer<?> modifyKeySerializer(
            SerializationConfig config, JavaType type, BeanDescription.Supplier bean, ValueSerializer<?> found) {
        if (!(found instanceof JDKKeySerializers.Default) || !MappingRules.isJsonKey(type.getRawClass())) {
            mapping.layouts().recordSerializer(type.getRawClass(), found);
            return found;
        }
        return new ValueSerializer<>() {
            @Override
            public void serialize(Object key, JsonGenerator out, SerializationContext context) {
                try {
                    out.writeName(new String(mapping.write(key), StandardCharsets.UTF_8));
                } catch (IOException e) {
                    throw JacksonIOException.construct(e);
                }
            }
        };
    }

    /** The field that names a member of a sealed type. */
    private static final class TypeName extends VirtualBeanPropertyWriter {
        private final String name;

        TypeName(SerializationConfig config, BeanDescription.Supplier bean, JavaType string, String name) {
            super(
                    SimpleBeanPropertyDefinition.construct(
                            config,
                            new VirtualAnnotatedMember(
                                    bean.getClassInfo(), bean.getBeanClass(), SealedTypes.TYPE_FIELD, string),
                            PropertyName.construct(SealedTypes.TYPE_FIELD)),
                    bean.getClassAnnotations(),
                    string);
            this.name = name;
        }

        @Override
        protected Object value(Object bean, JsonGenerator out, SerializationContext context) {
            return name;
        }

        @Override
        public VirtualBeanPropertyWriter withConfig(
                MapperConfig<?> config, AnnotatedClass owner, BeanPropertyDefinition definition, JavaType type) {
            return this;
        }
    }
}
