/* Each lookup in mypyc's code remembers where it last found its name, as the interpreter's do.
 *
 * mypyc is quick with its own classes, but ours are attrs', and it would search for every field,
 * method and global each time. A memory is checked before each use, and whatever it does not
 * cover goes the usual way, so results are the same with or without this file.
 */
#if defined(__GNUC__) && PY_VERSION_HEX < 0x030F0000
#include <structmember.h>
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define APART static __attribute__((noinline))
#define SLOT(object, offset) (*(PyObject **)((char *)(object) + (offset)))

/* Python gives a class a new version whenever it or a base changes, and never reuses one. */
typedef struct {
    unsigned int version, other_version; /* two, since a frozen value and its draft both pass */
    int offset, other_offset;
    PyObject *name, *found; /* `found` is borrowed, and lives as long as its version stands */
    uint64_t dict_version;
} Memory;

#define NO_VERSION 0xFFFFFFFFu
#define MEMORY static Memory memory = {NO_VERSION, NO_VERSION}
#define IS_KNOWN(memory, object, key) \
    ((memory).version == Py_TYPE(object)->tp_version_tag && (memory).name == (key))

/* A place in the code keeps to the first name that it meets. */
static int is_for(Memory *memory, PyObject *name) {
    if (!memory->name && PyUnicode_CheckExact(name)) memory->name = Py_NewRef(name);
    return memory->name == name;
}

/* What a class has under a name, if nothing of the class's own can come between. */
static PyObject *declared(Memory *memory, PyTypeObject *cls, PyObject *name) {
    if (cls->tp_getattro != PyObject_GenericGetAttr || !is_for(memory, name)) return NULL;
    PyObject *found = _PyType_Lookup(cls, name);
    return cls->tp_version_tag ? found : NULL;
}

/* Where an object keeps a field, or 0 if not in a plain slot. */
static int slot_of(Memory *memory, PyObject *object, PyObject *name) {
    PyTypeObject *cls = Py_TYPE(object);
    if (IS_KNOWN(*memory, object, name)) return memory->offset;
    if (memory->other_version == cls->tp_version_tag && memory->name == name)
        return memory->other_offset;
    PyObject *found = declared(memory, cls, name);
    if (!found || !Py_IS_TYPE(found, &PyMemberDescr_Type)) return 0;
    PyMemberDef *member = ((PyMemberDescrObject *)found)->d_member;
    if (member->type != T_OBJECT_EX || member->flags) return 0;
    if (!PyType_IsSubtype(cls, PyDescr_TYPE(found))) return 0;
    memory->other_version = memory->version, memory->other_offset = memory->offset;
    memory->version = cls->tp_version_tag;
    return memory->offset = (int)member->offset;
}

/* A name's value in a dict, or NULL. Until Python 3.14, dicts have versions as classes do. */
static inline PyObject *held(Memory *memory, PyObject *dict, PyObject *name) {
#if PY_VERSION_HEX < 0x030E0000
    PyDictObject *plain = (PyDictObject *)dict;
    if (memory->dict_version == plain->ma_version_tag && memory->name == name) return memory->found;
    if (plain->ma_values || !is_for(memory, name)) return NULL;
    memory->dict_version = plain->ma_version_tag;
    return memory->found = PyDict_GetItem(dict, name);
#else
    return NULL;
#endif
}

APART PyObject *get_item(Memory *memory, PyObject *dict, PyObject *name) {
    PyObject *value = PyDict_CheckExact(dict) ? held(memory, dict, name) : NULL;
    return value ? Py_NewRef(value) : CPyDict_GetItem(dict, name);
}

APART PyObject *get_field(Memory *memory, PyObject *object, PyObject *name) {
    PyObject *value = NULL;
    int offset;
    if (PyModule_CheckExact(object)) value = held(memory, PyModule_GetDict(object), name);
    else if ((offset = slot_of(memory, object, name))) value = SLOT(object, offset);
    return value ? Py_NewRef(value) : PyObject_GetAttr(object, name);
}

APART int set_field(Memory *memory, PyObject *object, PyObject *name, PyObject *value) {
    int is_plain = value && Py_TYPE(object)->tp_setattro == PyObject_GenericSetAttr;
    int offset = is_plain ? slot_of(memory, object, name) : 0;
    if (!offset) return PyObject_SetAttr(object, name, value);
    Py_XSETREF(SLOT(object, offset), Py_NewRef(value));
    return 0;
}

APART PyObject *call_method(
    Memory *memory, PyObject *name, PyObject *const *args, size_t count, PyObject *names
) {
    if (!IS_KNOWN(*memory, args[0], name)) {
        PyTypeObject *cls = Py_TYPE(args[0]);
        /* An object with a dict of its own could hide its class's method. */
        int has_dict = cls->tp_dictoffset || PyType_HasFeature(cls, Py_TPFLAGS_MANAGED_DICT);
        PyObject *found = has_dict ? NULL : declared(memory, cls, name);
        if (!found || !PyType_HasFeature(Py_TYPE(found), Py_TPFLAGS_METHOD_DESCRIPTOR))
            return PyObject_VectorcallMethod(name, args, count, names);
        memory->version = cls->tp_version_tag, memory->found = found;
    }
    PyObject *method = Py_NewRef(memory->found);
    PyObject *result = PyObject_Vectorcall(method, args, PyVectorcall_NARGS(count), names);
    Py_DECREF(method);
    return result;
}

#undef CPyObject_GetAttr
#define CPyObject_GetAttr(object, key) ({                                         \
    MEMORY;                                                                       \
    likely(IS_KNOWN(memory, object, key) && SLOT(object, memory.offset))          \
        ? Py_NewRef(SLOT(object, memory.offset)) : get_field(&memory, object, key); })
#define PyObject_SetAttr(...) ({ MEMORY; set_field(&memory, __VA_ARGS__); })
#define PyObject_VectorcallMethod(...) ({ MEMORY; call_method(&memory, __VA_ARGS__); })
#define CPyDict_GetItem(...) ({ MEMORY; get_item(&memory, __VA_ARGS__); })
#endif
