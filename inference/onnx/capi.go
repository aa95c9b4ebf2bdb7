package onnx

// The Go binding copies every result to Go's memory, and reads shared weights only from a disk. This file adds the
// calls that leave a tensor on its device, that read the weights from the binary, and that keep them in huge pages.

// #cgo linux LDFLAGS: -ldl
// #include <stdlib.h>
// #include "capi.h"
import "C"

import (
	"cmp"
	"errors"
	"reflect"
	"unsafe"

	ort "github.com/yalue/onnxruntime_go"
)

type (
	// resident is a tensor that stays in the memory of the device that made it.
	resident = unsafe.Pointer
	// place describes the memory in which a graph makes an output.
	place = unsafe.Pointer
)

// handle reads the runtime's pointer from the private fields of one of the binding's objects.
func handle(object any, fields ...string) unsafe.Pointer {
	value := reflect.ValueOf(object)
	for _, field := range fields {
		value = value.Elem().FieldByName(field)
	}
	return value.UnsafePointer()
}

func sessionHandle(session *ort.DynamicAdvancedSession) unsafe.Pointer {
	return handle(session, "s", "ortSession")
}

func asError(message *C.char) error {
	if message == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(message))
	return errors.New(C.GoString(message))
}

func cString(text string) *C.char { return (*C.char)(unsafe.Pointer(&append([]byte(text), 0)[0])) }

// withLibrary calls start with the library's version, which is "" for a file that is no ONNX Runtime for this system.
// If start fails, the library is let go, so that a new file in its place can be loaded.
func withLibrary(path string, start func(version string) error) error {
	library := C.capi_load(cString(path))
	if library == nil {
		return cmp.Or(start(""), errors.New("cannot load "+path))
	}
	if err := start(C.GoString(C.capi_version(library))); err != nil {
		C.capi_unload(library)
		return err
	}
	C.capi_open(library, apiVersion)
	return nil
}

func useHugePages() error { return asError(C.capi_use_huge_pages()) }

// shareWeights lends the weights until the session has been made.
func shareWeights(options *ort.SessionOptions, weights []byte) error {
	return asError(C.capi_share_weights(handle(options, "o"), unsafe.Pointer(unsafe.SliceData(weights)), C.size_t(len(weights))))
}

func outputPlaces(session *ort.DynamicAdvancedSession, count int) ([]place, error) {
	places := make([]place, count)
	return places, asError(C.capi_output_places(sessionHandle(session), unsafe.SliceData(places), C.size_t(count)))
}

func bindResidentInput(binding *ort.IoBinding, name string, value resident) error {
	return asError(C.capi_bind_input(handle(binding, "o"), cString(name), value))
}

func bindResidentOutput(binding *ort.IoBinding, name string, where place) error {
	return asError(C.capi_bind_output(handle(binding, "o"), cString(name), where))
}

// runBound returns the count outputs that were bound first. Release them, even after an error.
func runBound(session *ort.DynamicAdvancedSession, options *ort.RunOptions, binding *ort.IoBinding, count int) ([]resident, error) {
	kept := make([]resident, count)
	return kept, asError(C.capi_run(sessionHandle(session), handle(options, "o"), handle(binding, "o"), unsafe.SliceData(kept), C.size_t(count)))
}

func release(values ...resident) {
	for _, value := range values {
		if value != nil {
			C.capi_release(value)
		}
	}
}
