// The lines of a Python host, whose native stack has only the interpreter.
//
// The interpreter's functions are found by name, so the library needs neither its headers nor its presence.
#define _GNU_SOURCE
#include "bridge.h"
#include <dlfcn.h>
#include <stdio.h>

enum { PYTHON_DEPTH = 24 };

// All are public in CPython from 3.10 on.
#define FUNCTIONS(X)                                           \
    X(int, Py_IsInitialized, void)                             \
    X(void *, PyGILState_GetThisThreadState, void)             \
    X(int, PyGILState_Check, void)                             \
    X(int, PyGILState_Ensure, void)                            \
    X(void, PyGILState_Release, int)                           \
    X(void *, PyThreadState_GetInterpreter, void *)            \
    X(void *, PyInterpreterState_ThreadHead, void *)           \
    X(void *, PyThreadState_Next, void *)                      \
    X(void *, PyThreadState_GetFrame, void *)                  \
    X(void *, PyFrame_GetBack, void *)                         \
    X(void *, PyFrame_GetCode, void *)                         \
    X(int, PyFrame_GetLineNumber, void *)                      \
    X(void *, PyObject_GetAttrString, void *, const char *)    \
    X(const char *, PyUnicode_AsUTF8, void *)                  \
    X(void, Py_DecRef, void *)                                 \
    X(void, PyErr_Fetch, void **, void **, void **)            \
    X(void, PyErr_Restore, void *, void *, void *)             \
    X(int, PyGC_Disable, void)                                 \
    X(int, PyGC_Enable, void)
#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
#define FIND(result, name, ...) &&(name = dlsym(RTLD_DEFAULT, #name))
FUNCTIONS(DECLARE)

static int has_python;

void find_python(void) { has_python = 1 FUNCTIONS(FIND); }

// Waiting for the interpreter's lock could deadlock, since the caller may hold a lock of its own. A lone thread never waits.
static int can_lock(void *thread)
{
    return PyGILState_Check() || (PyInterpreterState_ThreadHead(PyThreadState_GetInterpreter(thread)) == thread && !PyThreadState_Next(thread));
}

static size_t write_frame(void *frame, char *text, size_t room)
{
    void *code = PyFrame_GetCode(frame), *file = PyObject_GetAttrString(code, "co_filename");
    const char *path = file ? PyUnicode_AsUTF8(file) : NULL;
    size_t size = path ? (size_t)snprintf(text, room, "%d:%s", PyFrame_GetLineNumber(frame), path) + 1 : 0;
    Py_DecRef(file);
    Py_DecRef(code);
    return size <= room ? size : 0;
}

size_t python_stack(char *text, size_t room)
{
    void *thread = has_python && Py_IsInitialized() ? PyGILState_GetThisThreadState() : NULL;
    if (!thread || !can_lock(thread))
        return 0;
    // Making a frame's object must not start finalizers, or lose an exception that is under way.
    int lock = PyGILState_Ensure(), collects = PyGC_Disable();
    void *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    size_t size = 0;
    void *frame = PyThreadState_GetFrame(thread);
    for (int depth = 0; frame && depth < PYTHON_DEPTH; depth++) {
        void *inner = frame;
        size += write_frame(inner, text + size, room - size);
        frame = PyFrame_GetBack(inner);
        Py_DecRef(inner);
    }
    Py_DecRef(frame);
    PyErr_Restore(type, value, traceback);
    if (collects)
        PyGC_Enable();
    PyGILState_Release(lock);
    return size;
}
