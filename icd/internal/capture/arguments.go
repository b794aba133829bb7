package capture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clvalidate/clvalidate/icd/internal/core"
	"github.com/clvalidate/clvalidate/internal/lang/types"
	"github.com/clvalidate/clvalidate/internal/launch"
	"github.com/clvalidate/clvalidate/internal/runtime/cl"
	"github.com/clvalidate/clvalidate/internal/semantics/picture"
)

func (c *savedCase) add(name, value string) {
	c.options = append(c.options, launch.Option{Name: name, Value: value})
}

func (c *savedCase) addArguments() error {
	c.add("kernel", c.Kernel.Name)
	c.add("global", c.Spell(c.Global))
	c.add("local", c.Spell(c.Local))
	if c.Offset != [3]uint64{} {
		c.add("offset", c.Spell(c.Offset))
	}
	for i, param := range c.Kernel.Params {
		switch arg := c.Args[i]; {
		case arg.Memory != nil:
			if err := c.addMemory(i); err != nil {
				return err
			}
		case arg.Value != nil:
			c.add("arg", param.Name+"="+launch.SpellValue(param.Type, arg.Value))
		case arg.Local > 0:
			c.add("arg", fmt.Sprintf("%s=%d:uchar", param.Name, arg.Local))
		case param.Type.Kind == types.Sampler:
			c.add("arg", param.Name+"="+launch.SpellSampler(arg.Sampler))
		default:
			c.add("arg", param.Name+"=null")
		}
	}
	for _, b := range c.blocks {
		if err := c.addOnce(b); err != nil {
			return err
		}
		if b.address != 0 {
			c.add("address", fmt.Sprintf("%s=%#x", b.name, b.address))
		}
	}
	return nil
}

func (c *savedCase) addMemory(i int) error {
	arg, param := c.Args[i], c.Kernel.Params[i]
	m, own := arg.Memory, blockOf(arg.Memory)
	if k := slices.IndexFunc(c.Args[:i], func(other core.Arg) bool { return other.Memory == m && other.Offset == arg.Offset }); k >= 0 {
		c.add("arg", param.Name+"=same="+c.Kernel.Params[k].Name)
		return nil
	}
	isShared := slices.ContainsFunc(c.Args, func(other core.Arg) bool {
		return other.Memory != nil && other.Memory != m && own.overlaps(blockOf(other.Memory))
	})
	if own.name, own.option = param.Name, "arg"; m.Image != nil {
		if isShared {
			c.remarks = append(c.remarks, fmt.Sprintf("The image '%s' shared bytes with another argument, and here has its own.", param.Name))
		}
		return c.addContents(own, imageForm(m.Image), m.Image)
	}
	b := c.blocks[slices.IndexFunc(c.blocks, own.overlaps)]
	if b.Span == own.Span && arg.Offset == 0 && !isShared && b.name == "" {
		b.name, b.isSaved = param.Name, true
		return c.addContents(own, bufferForm(param.Type.Elem, m.Size)+modeOf(m), nil)
	}
	err := c.addOnce(b)
	words := fmt.Sprintf("%s=same=%s:from=%d:to=%d%s", param.Name, b.name, own.Start-b.Start, own.End-b.Start, modeOf(m))
	if arg.Offset != 0 {
		words += fmt.Sprint(":at=", arg.Offset)
	}
	c.add("arg", words)
	return err
}

// addOnce saves a block under a name of its own.
func (c *savedCase) addOnce(b *block) error {
	if b.isSaved {
		return nil
	}
	if b.isSaved = true; b.name == "" {
		b.name, b.option = fmt.Sprint("memory-", slices.Index(c.blocks, b)+1), "memory"
	}
	return c.addContents(b, bufferForm(nil, b.End-b.Start), nil)
}

// addContents adds the files of a block, and the options that name them. The image is nil for a buffer.
func (c *savedCase) addContents(b *block, form string, image *picture.Image) error {
	size := b.End - b.Start
	c.bytes += size
	data, shadow := make([]byte, size), b.storage.Shadow(b.Start, size)
	if err := b.storage.Read(b.Start, data); err != nil {
		return err
	}
	if image != nil {
		data, shadow = image.Packed(data), image.Packed(shadow)
	} else if shadow != nil && slices.Min(shadow) != 0 {
		c.add(b.option, b.name+"="+form)
		return nil
	}
	file := fmt.Sprintf("%d-%s", len(c.files), b.name) // names may differ only in case
	c.files[file+".bin"] = data
	c.add(b.option, fmt.Sprintf("%s=%s:@%s.bin", b.name, form, file))
	if shadow != nil {
		c.files[file+".unset"] = shadow
		c.add("unset", fmt.Sprintf("%s=%s.unset", b.name, file))
	}
	return nil
}

func bufferForm(element *types.Type, size int64) string {
	if element != nil && element.IsComplete() && element.Size() > 0 && size%element.Size() == 0 {
		return fmt.Sprint(size / element.Size())
	}
	return fmt.Sprintf("%d:uchar", size)
}

func modeOf(m *core.Memory) string {
	return map[uint64]string{cl.MemReadOnly: ":ro", cl.MemWriteOnly: ":wo"}[m.Flags&(cl.MemReadOnly|cl.MemWriteOnly)]
}

func imageForm(im *picture.Image) string {
	extents := []int{im.Width, im.Height, im.Depth}[:im.Shape.Dimensions()]
	if im.Shape.IsArray() {
		extents = append(extents, im.Layers)
	}
	return fmt.Sprintf("%s:%v:%v", strings.ReplaceAll(strings.Trim(fmt.Sprint(extents), "[]"), " ", "x"), im.Order, im.Type)
}
