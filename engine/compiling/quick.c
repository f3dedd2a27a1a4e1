/* Quicker stand-ins for the functions that frozen.py and log/wire.py generate.
 *
 * Each is made from the same list of fields as the Python function that it stands in for, and
 * holds on to that function. It does only the plain case. Whatever is unusual or wrong, it hands
 * to the Python, so nothing is refused or worded here, and no rule of any game is known here.
 */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

enum { INT, BOOL, STR, BYTES, CHOICE, CLASS, LIST, OTHER }; /* as in log/quick_wire.py */

typedef struct {
    int kind;
    long long low, high;
    PyObject *known; /* a choice's names, or the class */
    PyObject *hook;  /* the class's own loader or dumper */
} Shape;

typedef struct {
    PyObject *name, *unset; /* `unset` is the default, or NULL for a field that has none */
    Py_ssize_t offset;
    Shape shape, item;
    int argument;    /* in a copier, which argument gives the value, ... */
    Py_ssize_t from; /* ... and from which of its slots; 0 if it is the value itself */
} Field;

typedef struct {
    PyObject_VAR_HEAD
    vectorcallfunc call;
    PyObject *given; /* owns all that the fields point to */
    PyTypeObject *cls, *sources[2];
    PyObject *python, *tag;
    int takes, takes_sources;
    Field fields[1];
} Quick;

#define SLOT(object, offset) (*(PyObject **)((char *)(object) + (offset)))
#define EACH_FIELD(f) for (Field *f = self->fields; f < self->fields + Py_SIZE(self); f++)
#define CALLED Quick *self, PyObject *const *args, size_t flags, PyObject *names

/* Drops what was half made. An error that is already set came from a nested hook, and stands. */
static PyObject *hand_over(PyObject *half_made, CALLED) {
    Py_XDECREF(half_made);
    return PyErr_Occurred() ? NULL : PyObject_Vectorcall(self->python, args, flags, names);
}
#define HAND_OVER(half_made) return hand_over(half_made, self, args, flags, names)

/* Where a class keeps a field, or 0 if not in a plain slot. `owner` narrows to its declarer. */
static Py_ssize_t offset_of(PyTypeObject *cls, PyObject *name, PyTypeObject **owner) {
    PyObject *found = PyObject_GetAttr((PyObject *)cls, name);
    Py_ssize_t offset = 0;
    if (!found) PyErr_Clear();
    else if (Py_IS_TYPE(found, &PyMemberDescr_Type) && PyType_IsSubtype(cls, PyDescr_TYPE(found))) {
        PyMemberDef *member = ((PyMemberDescrObject *)found)->d_member;
        if (member->type == T_OBJECT_EX && !member->flags) offset = member->offset;
        if (owner && !PyType_IsSubtype(*owner, PyDescr_TYPE(found))) *owner = PyDescr_TYPE(found);
    }
    Py_XDECREF(found);
    return offset;
}

/* Copying. The first source that a copier meets tells it where the fields lie. */

static int meet_source(Quick *self, int argument, PyTypeObject *cls) {
    PyTypeObject *owner = &PyBaseObject_Type;
    EACH_FIELD(f) if (f->argument == argument && !(f->from = offset_of(cls, f->name, &owner))) return 0;
    self->sources[argument] = (PyTypeObject *)Py_NewRef(owner);
    return 1;
}

static PyObject *copy(CALLED) {
    if (names || PyVectorcall_NARGS(flags) != self->takes) HAND_OVER(NULL);
    for (int n = 0; n < self->takes_sources; n++)
        if (self->sources[n] ? !PyObject_TypeCheck(args[n], self->sources[n])
                             : !meet_source(self, n, Py_TYPE(args[n])))
            HAND_OVER(NULL);
    PyObject *made = self->cls->tp_alloc(self->cls, 0);
    if (!made) return NULL;
    EACH_FIELD(f) {
        PyObject *value = f->from ? SLOT(args[f->argument], f->from) : args[f->argument];
        if (!value) HAND_OVER(made);
        SLOT(made, f->offset) = Py_NewRef(value);
    }
    return made;
}

/* Constructing. `made` is empty, and stays so unless the arguments fit. */

static int fill(Quick *self, PyObject *made, PyObject *const *args, Py_ssize_t placed, PyObject *names) {
    Py_ssize_t named = names ? PyTuple_GET_SIZE(names) : 0, taken = 0;
    int fits = placed <= Py_SIZE(self);
    EACH_FIELD(f) if (SLOT(made, f->offset)) return 0;
    EACH_FIELD(f) {
        PyObject *value = f->unset;
        if (f - self->fields < placed) value = args[f - self->fields];
        else if (taken < named) for (Py_ssize_t n = 0; n < named; n++)
            if (PyTuple_GET_ITEM(names, n) == f->name) value = args[placed + n], taken++;
        fits &= value != NULL;
        SLOT(made, f->offset) = Py_XNewRef(value);
    }
    if (fits && taken == named) return 1;
    EACH_FIELD(f) Py_CLEAR(SLOT(made, f->offset));
    return 0;
}

static PyObject *make(CALLED) {
    PyObject *made = self->cls->tp_alloc(self->cls, 0);
    if (made && fill(self, made, args, PyVectorcall_NARGS(flags), names)) return made;
    HAND_OVER(made);
}

static PyObject *init(CALLED) {
    if (PyVectorcall_NARGS(flags) != 1 || !Py_IS_TYPE(args[0], self->cls) ||
        !fill(self, args[0], args + 1, 0, names))
        HAND_OVER(NULL);
    Py_RETURN_NONE;
}

/* The stored form. Returns the value in its other form, or NULL unless it plainly fits. */

static PyObject *convert(PyObject *value, Shape *shape, Shape *item, int loading) {
    long long size;
    int overflow;
    switch (shape->kind) {
    case BOOL:
        return PyBool_Check(value) ? Py_NewRef(value) : NULL;
    case INT:
        if (!PyLong_CheckExact(value)) return NULL;
        size = PyLong_AsLongLongAndOverflow(value, &overflow);
        if (overflow) return NULL;
        break;
    case STR:
        if (!PyUnicode_CheckExact(value) || !(loading || PyUnicode_IS_ASCII(value))) return NULL;
        size = PyUnicode_GET_LENGTH(value);
        break;
    case BYTES:
        if (!PyBytes_CheckExact(value)) return NULL;
        size = PyBytes_GET_SIZE(value);
        break;
    case LIST:
        if (!PyTuple_CheckExact(value)) return NULL;
        size = PyTuple_GET_SIZE(value);
        break;
    case CHOICE:
        if (loading && PyLong_CheckExact(value)) {
            size = PyLong_AsLongLongAndOverflow(value, &overflow);
            if (size >= 0 && size < PyTuple_GET_SIZE(shape->known))
                return Py_NewRef(PyTuple_GET_ITEM(shape->known, size));
        } else if (!loading && PyUnicode_CheckExact(value)) {
            Py_ssize_t place = PySequence_Index(shape->known, value);
            if (place >= 0) return PyLong_FromSsize_t(place);
            PyErr_Clear();
        }
        return NULL;
    case CLASS:
        if (!Py_IS_TYPE(value, loading ? &PyTuple_Type : (PyTypeObject *)shape->known)) return NULL;
        return PyObject_CallOneArg(shape->hook, value);
    default:
        return NULL;
    }
    if (size < shape->low || size > shape->high) return NULL;
    if (shape->kind != LIST) return Py_NewRef(value);
    if (!item) return NULL;
    PyObject *items = PyTuple_New(size);
    for (Py_ssize_t n = 0; items && n < size; n++) {
        PyObject *converted = convert(PyTuple_GET_ITEM(value, n), item, NULL, loading);
        if (converted) PyTuple_SET_ITEM(items, n, converted);
        else Py_CLEAR(items);
    }
    return items;
}

static PyObject *load(CALLED) {
    if (names || PyVectorcall_NARGS(flags) != 1 || !PyTuple_CheckExact(args[0])) HAND_OVER(NULL);
    Py_ssize_t at = self->tag != Py_None, size = PyTuple_GET_SIZE(args[0]);
    if (size > at + Py_SIZE(self)) HAND_OVER(NULL);
    PyObject *made = self->cls->tp_alloc(self->cls, 0);
    if (!made) return NULL;
    EACH_FIELD(f) {
        PyObject *raw = at < size ? PyTuple_GET_ITEM(args[0], at++) : Py_None;
        raw = raw == Py_None ? Py_XNewRef(f->unset) : convert(raw, &f->shape, &f->item, 1);
        if (!(SLOT(made, f->offset) = raw)) HAND_OVER(made);
    }
    return made;
}

static PyObject *dump(CALLED) {
    if (names || PyVectorcall_NARGS(flags) != 1 || !Py_IS_TYPE(args[0], self->cls)) HAND_OVER(NULL);
    Py_ssize_t at = self->tag != Py_None, used = at;
    PyObject *raw = PyList_New(at + Py_SIZE(self));
    if (!raw) return NULL;
    if (at) PyList_SET_ITEM(raw, 0, Py_NewRef(self->tag));
    EACH_FIELD(f) {
        PyObject *value = SLOT(args[0], f->offset);
        int is_unset = value == f->unset;
        if (value && f->unset && !is_unset && Py_IS_TYPE(value, Py_TYPE(f->unset)))
            is_unset = PyObject_RichCompareBool(value, f->unset, Py_EQ);
        if (!value || is_unset < 0) HAND_OVER(raw);
        if (!is_unset) {
            if (!(value = convert(value, &f->shape, &f->item, 0))) HAND_OVER(raw);
            while (used < at) PyList_SET_ITEM(raw, used++, Py_NewRef(Py_None));
            PyList_SET_ITEM(raw, used++, value);
        }
        at++;
    }
    Py_SET_SIZE(raw, used);
    return raw;
}

/* Making the stand-ins. */

static void release(Quick *self) {
    Py_XDECREF(self->given);
    Py_XDECREF(self->sources[0]);
    Py_XDECREF(self->sources[1]);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *bind(PyObject *self, PyObject *instance, PyObject *cls) {
    return instance ? PyMethod_New(self, instance) : Py_NewRef(((Quick *)self)->python);
}

static PyTypeObject QuickType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "wealwoe._quick.Quick",
    .tp_basicsize = sizeof(Quick),
    .tp_itemsize = sizeof(Field),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR,
    .tp_vectorcall_offset = offsetof(Quick, call),
    .tp_call = PyVectorcall_Call,
    .tp_descr_get = bind, /* As an `__init__`, the class shows the Python, with its signature. */
    .tp_dealloc = (destructor)release,
};

static int read_shape(PyObject *given, Shape *shape) {
    if (!PyArg_ParseTuple(given, "iLLOO", &shape->kind, &shape->low, &shape->high, &shape->known, &shape->hook))
        return 0;
    if (shape->kind == CHOICE && !PyTuple_Check(shape->known)) shape->kind = OTHER;
    return 1;
}

static PyObject *stand_in(PyObject *module, PyObject *given) {
    static const struct { const char *name; PyObject *(*call)(CALLED); } jobs[] = {
        {"copy", copy}, {"make", make}, {"init", init}, {"load", load}, {"dump", dump}, {NULL}};
    const char *job;
    PyObject *python, *cls, *fields, *tag = Py_None;
    int sources = 0;
    if (!PyArg_ParseTuple(given, "sOO!O!|Oi", &job, &python, &PyType_Type, &cls, &PyTuple_Type,
                          &fields, &tag, &sources))
        return NULL;
    Quick *self = (Quick *)PyType_GenericAlloc(&QuickType, PyTuple_GET_SIZE(fields));
    if (!self) return NULL;
    self->given = Py_NewRef(given);
    self->python = python, self->cls = (PyTypeObject *)cls, self->tag = tag;
    self->takes = self->takes_sources = sources;
    for (int n = 0; jobs[n].name; n++)
        if (!strcmp(job, jobs[n].name)) self->call = (vectorcallfunc)jobs[n].call;
    int usable = self->call && sources <= 2;
    EACH_FIELD(f) {
        PyObject *unset;
        f->shape.kind = f->item.kind = OTHER;
        if (!PyArg_ParseTuple(PyTuple_GET_ITEM(fields, f - self->fields), "UO!i|O&O&", &f->name,
                              &PyTuple_Type, &unset, &f->argument, read_shape, &f->shape,
                              read_shape, &f->item)) {
            Py_DECREF(self);
            return NULL;
        }
        f->unset = PyTuple_GET_SIZE(unset) ? PyTuple_GET_ITEM(unset, 0) : NULL;
        usable &= (f->offset = offset_of(self->cls, f->name, NULL)) && f->argument >= 0;
        if (f->argument >= self->takes) self->takes = f->argument + 1;
    }
    if (usable) return (PyObject *)self;
    Py_DECREF(self);
    return Py_NewRef(python);
}

static PyMethodDef functions[] = {{"stand_in", stand_in, METH_VARARGS, NULL}, {NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "wealwoe._quick", NULL, -1, functions};

PyMODINIT_FUNC PyInit__quick(void) {
    return PyType_Ready(&QuickType) < 0 ? NULL : PyModule_Create(&module);
}
